//! What a program lends to the commands.

use std::sync::Arc;

use crate::KeyStore;
use crate::engine::Sandbox;

pub struct Resources {
    pub sandbox: &'static dyn Sandbox,
    pub keys: Arc<dyn KeyStore>,
    pub pages: Pages,
}

/// The built UI: a function from a path within `ui/` to that file.
#[derive(Clone, Copy)]
pub struct Pages(pub fn(&str) -> Option<Vec<u8>>);

impl Pages {
    /// A file of the app, by a name that a request gave.
    pub fn file(self, name: &str) -> Option<Vec<u8>> {
        let is_plain = !name.contains("..") && !name.contains([':', '\\']);
        is_plain.then(|| (self.0)(&format!("dist/{name}")))?
    }

    /// The page that an HTML export fills in. It is empty if the UI was not built.
    pub fn export_template(self) -> String {
        (self.0)("dist-page/page.html").and_then(|page| String::from_utf8(page).ok()).unwrap_or_default()
    }
}

#[cfg(feature = "sandbox")]
pub fn python_sandbox() -> &'static dyn Sandbox {
    use fathom_sandbox::PythonSandbox;
    static SANDBOX: std::sync::LazyLock<PythonSandbox> = std::sync::LazyLock::new(PythonSandbox::new);
    &*SANDBOX
}
