//! The one window, which shows the app's own page and no other.

use std::borrow::Cow;
use std::iter;
use std::sync::Arc;

use fathom_api::{Event, Session, Topic};
use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::webview::NewWindowResponse;
use tauri::{App, Assets, Manager, Url, WebviewUrl, WebviewWindowBuilder, Wry};

use crate::pages::PAGES;

/// The same pages as `fathom serve` gives to a browser.
pub struct OwnPages;

impl Assets<Wry> for OwnPages {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        PAGES.file(key.as_ref().trim_start_matches('/')).map(Cow::Owned)
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(iter::empty())
    }

    /// They have no inline script or style.
    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(iter::empty())
    }
}

pub fn open(app: &App) -> tauri::Result<()> {
    let dev_server = app.config().build.dev_url.clone().filter(|_| tauri::is_dev());
    let session = app.state::<Arc<Session>>().inner().clone();
    let window = WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
        .title(title(&session))
        .inner_size(1440.0, 900.0)
        .min_inner_size(1000.0, 600.0)
        .prevent_overflow()
        .on_navigation(move |url| is_own_page(url, dev_server.as_ref()))
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .build()?;
    app.manage(session.clone().listen(move |event| {
        if matches!(event, Event::Changed(changed) if changed.topics.contains(&Topic::Status)) {
            // It fails only once the window has closed.
            let _ = window.set_title(&title(&session));
        }
    }));
    Ok(())
}

fn title(session: &Session) -> String {
    session.study_name().map_or("Fathom".into(), |name| format!("{name} – Fathom"))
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
