//! The providers that Fathom knows by name, and how each differs from the rest.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    OpenAi,
    Anthropic,
    Ollama,
}

#[derive(Debug)]
pub struct Preset {
    pub id: &'static str,
    pub name: &'static str,
    pub base_url: &'static str,
    /// Hosted services have one, and need a key. Servers that the user runs have none.
    pub key_variable: Option<&'static str>,
    pub(super) quirks: ProviderQuirks,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct ProviderQuirks {
    pub dialect: Dialect,
    /// Wants `max_completion_tokens` in place of `max_tokens`.
    pub counts_completion_tokens: bool,
    pub refuses_stream_options: bool,
    pub refuses_empty_messages: bool,
    /// Refuses a conversation whose last message is the assistant's.
    pub needs_user_last: bool,
    pub reports_cost: bool,
    pub if_unreachable: &'static str,
    pub if_overflowing: &'static str,
}

impl ProviderQuirks {
    /// What any compatible server is taken to be, until it shows otherwise.
    pub const USUAL: Self = Self {
        dialect: Dialect::OpenAi,
        counts_completion_tokens: false,
        refuses_stream_options: false,
        refuses_empty_messages: false,
        needs_user_last: false,
        reports_cost: false,
        if_unreachable: "Check the base URL, and that the server is running.",
        if_overflowing: "Send less, or choose a model with a larger window.",
    };

    const HOSTED: Self = Self {
        refuses_empty_messages: true,
        if_unreachable: "Check the network connection, and any proxy or base URL that you set.",
        ..Self::USUAL
    };
}

pub static PRESETS: [Preset; 10] = [
    Preset {
        id: "openai",
        name: "OpenAI",
        base_url: "https://api.openai.com/v1",
        key_variable: Some("OPENAI_API_KEY"),
        quirks: ProviderQuirks {
            counts_completion_tokens: true,
            refuses_empty_messages: false,
            ..ProviderQuirks::HOSTED
        },
    },
    Preset {
        id: "anthropic",
        name: "Anthropic",
        base_url: "https://api.anthropic.com/v1",
        key_variable: Some("ANTHROPIC_API_KEY"),
        quirks: ProviderQuirks {
            dialect: Dialect::Anthropic,
            needs_user_last: true,
            ..ProviderQuirks::HOSTED
        },
    },
    Preset {
        id: "deepseek",
        name: "DeepSeek",
        base_url: "https://api.deepseek.com",
        key_variable: Some("DEEPSEEK_API_KEY"),
        quirks: ProviderQuirks::HOSTED,
    },
    Preset {
        id: "moonshot",
        name: "Moonshot",
        base_url: "https://api.moonshot.ai/v1",
        key_variable: Some("MOONSHOT_API_KEY"),
        quirks: ProviderQuirks::HOSTED,
    },
    Preset {
        id: "openrouter",
        name: "OpenRouter",
        base_url: "https://openrouter.ai/api/v1",
        key_variable: Some("OPENROUTER_API_KEY"),
        quirks: ProviderQuirks { reports_cost: true, ..ProviderQuirks::HOSTED },
    },
    Preset {
        id: "mistral",
        name: "Mistral",
        base_url: "https://api.mistral.ai/v1",
        key_variable: Some("MISTRAL_API_KEY"),
        quirks: ProviderQuirks {
            refuses_stream_options: true,
            needs_user_last: true,
            ..ProviderQuirks::HOSTED
        },
    },
    Preset {
        id: "gemini",
        name: "Gemini",
        base_url: "https://generativelanguage.googleapis.com/v1beta/openai",
        key_variable: Some("GEMINI_API_KEY"),
        quirks: ProviderQuirks::HOSTED,
    },
    Preset {
        id: "ollama",
        name: "Ollama",
        base_url: "http://localhost:11434",
        key_variable: None,
        quirks: ProviderQuirks {
            dialect: Dialect::Ollama,
            if_unreachable: "Start Ollama with `ollama serve`, or give its address as the base URL.",
            if_overflowing: "Ollama's window can be as small as 4,096 tokens: set a larger one for the run, \
                or start Ollama with a larger OLLAMA_CONTEXT_LENGTH.",
            ..ProviderQuirks::USUAL
        },
    },
    Preset {
        id: "vllm",
        name: "vLLM",
        base_url: "http://localhost:8000/v1",
        key_variable: None,
        quirks: ProviderQuirks {
            if_unreachable: "Start vLLM with `vllm serve MODEL`, or give its address as the base URL.",
            if_overflowing: "Send less, or start vLLM with a larger --max-model-len.",
            ..ProviderQuirks::USUAL
        },
    },
    Preset {
        id: "llama.cpp",
        name: "llama.cpp",
        base_url: "http://localhost:8080/v1",
        key_variable: None,
        quirks: ProviderQuirks {
            if_unreachable: "Start llama-server, and give the address that it prints as the base URL.",
            if_overflowing: "Send less, or start llama-server with a larger --ctx-size.",
            ..ProviderQuirks::USUAL
        },
    },
];
