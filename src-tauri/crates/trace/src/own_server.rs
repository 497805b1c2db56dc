//! Telling a server that the user runs from a hosted service, whose list prices do not apply to it.

use std::net::Ipv4Addr;

use url::{Host, Url};

const PROGRAMS: [&str; 10] = [
    "ollama",
    "ollamachat",
    "vllm",
    "hostedvllm",
    "llamacpp",
    "llamafile",
    "lmstudio",
    "sglang",
    "tgi",
    "local",
];
const PRIVATE_DOMAINS: [&str; 6] = [".localhost", ".local", ".lan", ".internal", ".home.arpa", ".ts.net"];

/// `server` is a URL, a host with or without its port, or the name of a provider.
pub fn is_own_server(server: &str) -> bool {
    let server = server.trim().to_lowercase();
    let url = Url::parse(&if server.contains("://") { server.clone() } else { format!("http://{server}") });
    is_program(&server)
        || match url.as_ref().ok().and_then(Url::host) {
            Some(Host::Ipv4(address)) => is_private(address),
            Some(Host::Ipv6(address)) => {
                address.is_loopback()
                    || address.is_unspecified()
                    || address.is_unique_local()
                    || address.is_unicast_link_local()
                    || address.to_ipv4_mapped().is_some_and(is_private)
            }
            // A lone word with no scheme and no port is a provider's name.
            Some(Host::Domain(name)) => {
                name == "localhost"
                    || (!name.contains('.') && server.contains(':'))
                    || PRIVATE_DOMAINS.iter().any(|domain| name.ends_with(domain))
            }
            None => false,
        }
}

/// LiteLLM and Inspect put the server before the model's name, as in `ollama/qwen3`.
pub fn names_own_server(model: &str) -> bool {
    model.split_once('/').is_some_and(|(server, _)| is_program(&server.to_lowercase()))
}

fn is_program(name: &str) -> bool {
    PROGRAMS.contains(&name.replace(['-', '_', '.', ' '], "").as_str())
}

fn is_private(address: Ipv4Addr) -> bool {
    // Private networks such as Tailscale use 100.64.0.0/10.
    let is_shared = matches!(address.octets(), [100, 64..128, ..]);
    address.is_loopback()
        || address.is_unspecified()
        || address.is_private()
        || address.is_link_local()
        || is_shared
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_addresses_and_local_programs_are_the_users_own() {
        let own = "127.0.0.1:8080 http://localhost/v1 [::1]:80 http://[fd00::1]/v1 10.1.2.3 https://192.168.0.9/v1 \
                   172.20.0.1:8000 100.101.1.1 gpu7:8000 http://gpu7/v1 box.local ollama llama.cpp vLLM";
        assert_eq!(own.split(' ').find(|server| !is_own_server(server)), None);
        let hosted = "openai azure_openai api.openai.com https://localhost.example.com 172.32.0.1 https://8.8.8.8:8000 ";
        assert_eq!(hosted.split(' ').find(|server| is_own_server(server)), None);
        assert_eq!(
            ["ollama_chat/kimi-k2", "openai/gpt-5", "vllm"].map(names_own_server),
            [true, false, false]
        );
    }
}
