//! Drawing on a Linux machine with no graphics card, such as a virtual machine or a remote desktop.

use std::{env, fs};

const NO_COMPOSITING: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";

/// There WebKit would emulate a card, which takes several times the CPU that plain drawing does.
///
/// # Safety
///
/// It sets an environment variable, so no other thread may have started.
#[expect(unsafe_code)]
pub unsafe fn draw_plainly_without_a_card() {
    // A WebDriver's screenshot waits for a paint, which plain drawing never makes in an idle window.
    let is_left_alone =
        [NO_COMPOSITING, "TAURI_WEBVIEW_AUTOMATION"].iter().any(|name| env::var_os(name).is_some());
    if cfg!(target_os = "linux") && !is_left_alone && !has_a_card() {
        // SAFETY: The caller has the only thread.
        unsafe { env::set_var(NO_COMPOSITING, "1") };
    }
}

/// NVIDIA's driver and WSL have devices of their own.
fn has_a_card() -> bool {
    let mut devices = fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    devices.any(|device| device.file_name().to_string_lossy().starts_with("renderD"))
        || ["/dev/nvidiactl", "/dev/dxg"].iter().any(|device| fs::exists(device).unwrap_or(true))
}
