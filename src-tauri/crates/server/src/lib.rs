//! The app in a browser, served on loopback.
