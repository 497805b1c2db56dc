//! The one window, which shows the app's own page and no other.

use tauri::webview::NewWindowResponse;
use tauri::{App, Url, WebviewUrl, WebviewWindowBuilder};

pub fn open(app: &App) -> tauri::Result<()> {
    let dev_server = app.config().build.dev_url.clone().filter(|_| tauri::is_dev());
    WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
        .title("Fathom")
        .inner_size(1440.0, 900.0)
        .min_inner_size(1000.0, 600.0)
        .prevent_overflow()
        .on_navigation(move |url| is_own_page(url, dev_server.as_ref()))
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .build()?;
    Ok(())
}

fn is_own_page(url: &Url, dev_server: Option<&Url>) -> bool {
    let own = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    (url.scheme(), url.host_str()) == own || dev_server.is_some_and(|server| server.origin() == url.origin())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_apps_own_page_may_load() {
        let url = |text: &str| Url::parse(text).unwrap();
        let own = if cfg!(windows) { "http://tauri.localhost/#/runs" } else { "tauri://localhost/#/runs" };
        assert!(is_own_page(&url(own), None));
        for other in ["https://example.com", "http://localhost:14207", "file:///a.html", "data:text/html,a"] {
            assert!(!is_own_page(&url(other), None), "{other}");
        }
        let dev_server = url("http://localhost:14207");
        assert!(is_own_page(&url("http://localhost:14207/#/runs"), Some(&dev_server)));
        assert!(!is_own_page(&url("http://localhost:14208"), Some(&dev_server)));
    }
}
