//! Variables that hold a credential, and programs that print one.

use super::{Given, lists, mentions};
use crate::programs::Words;

/// Whether the name of a variable of the environment says that it holds a credential.
pub(crate) fn is_secret_name(name: &str) -> bool {
    if !name.ends_with(|last: char| last.is_ascii_uppercase()) {
        return false;
    }
    let (start, last) = name.rsplit_once('_').unwrap_or(("", name));
    let is_open = |part| {
        lists(
            "PUBLIC PUBLISHABLE PUB CACHE SORT ISSUE PROJECT PARTITION PRIMARY OBJECT S3 SSH GPG NEXT PAGE HAS USE",
            part,
        )
    };
    let ends_so =
        ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "APIKEY"].iter().any(|end| last.ends_with(end));
    let may_be = !start.is_empty() && lists("KEY PASS PWD PAT", last);
    let mut parts = start.split('_');
    ends_so && !parts.clone().any(|part| lists("PUBLIC PAGE HAS USE", part))
        || may_be && (mentions(start, "SECRET PRIVATE") || !parts.any(is_open))
        || name == "SECRET_KEY_BASE"
}

/// Whether a variable is named for a credential, for one of several, or for an address that has one in it.
pub(crate) fn holds_secret(name: &str) -> bool {
    const ABOUT_IT: &str = "FILE PATH DIR ID IDS NAME ARN REF VAR ENV HEADER PREFIX TYPE VERSION ENDPOINT LIMIT COUNT \
        LENGTH LEN SIZE BUDGET USAGE TTL EXPIRY EXPIRES EXPIRATION TIMEOUT SCOPE SCOPES SET ENABLED REQUIRED CMD \
        COMMAND HELPER SOURCE STATUS";
    const SERVICES: &str = "DATABASE DB POSTGRES POSTGRESQL MYSQL MONGO MONGODB REDIS AMQP WEBHOOK";
    let Some((start, last)) = name.rsplit_once('_') else { return is_secret_name(name) };
    match last {
        _ if is_secret_name(name) => true,
        _ if start.starts_with("TF_VAR") => lists("password token secret", last) || name.ends_with("api_key"),
        "URL" | "URI" | "DSN" => start.rsplit('_').next().is_some_and(|service| lists(SERVICES, service)),
        _ => {
            let is_plain = ["_TOKEN", "_SECRET", "_PASSWORD", "API_KEY"].iter().any(|end| start.ends_with(end));
            is_plain && is_secret_name(start) && !lists(ABOUT_IT, last)
        }
    }
}

/// The uses of one program that print a credential.
pub(crate) struct Vault {
    /// Each use has one of these among its words, which spares most uses a closer look.
    clues: &'static [&'static str],
    uses: &'static [Printing],
}

struct Printing {
    /// The subcommands, as [`Given::after`] takes them.
    path: &'static str,
    when: When,
}

#[derive(Clone, Copy)]
enum When {
    Always,
    /// It has one of these options.
    With(&'static str),
    Without(&'static str),
    /// It has one of the first options, and none of the second.
    Only(&'static str, &'static str),
    /// It has no further operand.
    Bare,
    /// The next operand is named like a secret.
    Named,
    /// The next operand does not start so.
    Outside(&'static str),
    /// kubectl prints the data of a secret.
    SecretData,
}

const fn always(path: &'static str) -> Printing {
    Printing { path, when: When::Always }
}

const fn when(path: &'static str, when: When) -> Printing {
    Printing { path, when }
}

pub(super) const GH: Vault =
    Vault { clues: &["auth"], uses: &[always("auth token"), when("auth status", When::With("-t --show-token"))] };
pub(super) const AUTH_TOKEN: Vault = GH;
pub(super) const GIT: Vault = Vault { clues: &["credential"], uses: &[always("credential fill")] };
pub(super) const GCLOUD: Vault = Vault {
    clues: &["auth", "secrets", "config-helper"],
    uses: &[
        always("auth print-access-token|print-identity-token|print-refresh-token"),
        always("auth application-default print-access-token"),
        always("config config-helper"),
        when("secrets versions access", When::Without("--out-file")),
    ],
};
pub(super) const AWS: Vault = Vault {
    clues: &["configure", "secretsmanager", "ssm", "sts", "ecr", "ecr-public", "iam", "eks", "codeartifact", "rds"],
    uses: &[
        always("configure export-credentials"),
        when("configure get", When::Named),
        always("secretsmanager get-secret-value|batch-get-secret-value"),
        when("ssm get-parameter|get-parameters|get-parameters-by-path", When::With("--with-decryption")),
        always("sts get-session-token|get-federation-token|assume-role"),
        always("ecr|ecr-public|codeartifact get-login-password|get-authorization-token"),
        always("iam create-access-key"),
        always("eks get-token"),
        always("rds generate-db-auth-token"),
    ],
};
pub(super) const AZ: Vault = Vault {
    clues: &["account", "keyvault", "acr", "ad"],
    uses: &[
        always("account get-access-token"),
        always("keyvault secret show"),
        always("storage account keys list"),
        always("storage account show-connection-string"),
        always("acr credential show"),
        always("ad sp create-for-rbac"),
    ],
};
pub(super) const KUBECTL: Vault = Vault {
    clues: &["get", "config", "token", "whoami"],
    uses: &[
        when("get", When::SecretData),
        when("config view", When::With("--raw --flatten")),
        always("create token"),
        when("whoami", When::With("-t --show-token")),
    ],
};
pub(super) const VAULT: Vault = Vault {
    clues: &["get", "read", "token"],
    uses: &[always("kv get"), when("read", When::Outside("sys/")), always("print token"), always("token create")],
};
pub(super) const ONE_PASSWORD: Vault = Vault {
    clues: &["read", "get"],
    uses: &[when("read", When::Without("-o --out-file")), when("item get", When::With("--reveal --otp"))],
};
pub(super) const BITWARDEN: Vault =
    Vault { clues: &["get", "list"], uses: &[always("get password|item|totp|notes"), always("list items")] };
pub(super) const KEYCHAIN: Vault = Vault {
    clues: &["find-generic-password", "find-internet-password", "dump-keychain"],
    uses: &[
        when("find-generic-password|find-internet-password", When::With("-w -g")),
        when("dump-keychain", When::With("-d")),
    ],
};
pub(super) const SECRET_TOOL: Vault = Vault { clues: &["lookup", "search"], uses: &[always("lookup|search")] };
pub(super) const HEROKU: Vault = Vault {
    clues: &["auth:token", "config", "config:get", "pg:credentials:url"],
    uses: &[always("auth:token|pg:credentials:url|config"), when("config:get", When::Named)],
};
pub(super) const SECRETS: Vault = Vault {
    clues: &["secrets", "export"],
    uses: &[when("secrets|export", When::Bare), when("secrets get", When::Named)],
};
pub(super) const RAILWAY: Vault = Vault { clues: &["variables"], uses: &[when("variables", When::Bare)] };
pub(super) const SOPS: Vault = Vault {
    clues: &["-d", "--decrypt", "decrypt"],
    uses: &[
        when("", When::Only("-d --decrypt", "-i --in-place --output")),
        when("decrypt", When::Without("-i --in-place --output")),
    ],
};
pub(super) const RAILS: Vault = Vault { clues: &["credentials:show"], uses: &[always("credentials:show")] };
pub(super) const PULUMI: Vault =
    Vault { clues: &["--show-secrets"], uses: &[when("", When::Only("--show-secrets", "--file"))] };
pub(super) const STORE: Vault =
    Vault { clues: &["view", "show"], uses: &[when("view|show", When::Without("-c --clip"))] };
pub(super) const GPG: Vault = Vault {
    clues: &["--export-secret-keys", "--export-secret-key", "--export-secret-subkeys"],
    uses: &[when("", When::Without("-o --output"))],
};
pub(super) const SUPABASE: Vault = Vault { clues: &["api-keys"], uses: &[always("projects api-keys")] };

impl Vault {
    pub fn may_print(&self, words: Words<'_>) -> bool {
        (1..words.len()).any(|word| self.clues.contains(&words.text(word)))
    }

    pub fn prints(&self, given: Given<'_>) -> bool {
        let holds = |printing: &Printing| {
            let Some(mut rest) = given.after(printing.path) else { return false };
            let mut next = || rest.next().map(|operand| given.words.piece(operand));
            match printing.when {
                When::Always => true,
                When::With(options) => given.has(options),
                When::Without(options) => !given.has(options),
                When::Only(with, without) => given.has(with) && !given.has(without),
                When::Bare => next().is_none() && !given.has("--only-names --set"),
                When::Named => next().is_some_and(|name| holds_secret(name) || mentions(name, "secret token")),
                When::Outside(start) => next().is_some_and(|path| !path.starts_with(start)),
                When::SecretData => prints_secret_data(given),
            }
        };
        let selects_no_secret =
            given.value("--query").is_some_and(|query| !mentions(query, "secret token password value key credentials"));
        self.uses.iter().any(holds) && !given.asks_for_help() && !selects_no_secret
    }
}

fn prints_secret_data(given: Given<'_>) -> bool {
    let is_secret = |kind: &str| matches!(kind.split('/').next(), Some("secret" | "secrets"));
    // To the option reader, an unknown `-ojson` is five letters.
    let glued = (1..given.words.len())
        .find_map(|word| given.words.text(word).strip_prefix("-o").filter(|rest| !rest.is_empty()));
    let format = glued.or(given.value("-o --output --template")).map(|format| format.trim_start_matches('='));
    given.texts().any(|operand| operand.split(',').any(is_secret))
        && format.is_some_and(|format| matches!(format, "yaml" | "json") || format.contains(".data"))
}
