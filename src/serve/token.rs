//! The secret that a client must show where others can reach the server.

use std::io;

use axum::http::{HeaderMap, Uri, header};
use blake3::Hash;
use url::form_urlencoded;

pub const TOKEN_PARAMETER: &str = "token";

/// 128 random bits.
pub fn generate() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(format!("cannot make a token: {cause}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Only hashes are compared. BLAKE3's compare in constant time, and tell nothing of a secret's length.
pub struct Token {
    hash: Hash,
    /// Browsers keep one set of cookies for all ports of a host, so two servers need two names.
    cookie_name: String,
}

impl Token {
    pub fn new(secret: &str, port: u16) -> Token {
        Token { hash: blake3::hash(secret.as_bytes()), cookie_name: format!("simdb-{port}") }
    }

    pub fn is_in_url(&self, uri: &Uri) -> bool {
        let mut pairs = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        pairs.any(|(name, value)| name == TOKEN_PARAMETER && self.is(&value))
    }

    pub fn is_in_headers(&self, headers: &HeaderMap) -> bool {
        let texts = |name| headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
        let mut credentials = texts(header::AUTHORIZATION).filter_map(|text| text.split_once(' '));
        let mut cookies =
            texts(header::COOKIE).flat_map(|text| text.split(';')).filter_map(|it| it.split_once('='));
        credentials.any(|(scheme, secret)| scheme.eq_ignore_ascii_case("bearer") && self.is(secret.trim()))
            || cookies.any(|(name, value)| {
                name.trim() == self.cookie_name && Hash::from_hex(value).is_ok_and(|it| it == self.hash)
            })
    }

    /// It is `Lax`, since a `Strict` one is not sent after a link in mail or chat. A link can change nothing.
    pub fn cookie(&self, is_https: bool) -> String {
        let secure = if is_https { "; Secure" } else { "" };
        format!("{}={}; Path=/; HttpOnly; SameSite=Lax{secure}", self.cookie_name, self.hash)
    }

    fn is(&self, secret: &str) -> bool {
        blake3::hash(secret.as_bytes()) == self.hash
    }
}

/// The same address on this server, without the token.
pub fn without_token(uri: &Uri) -> String {
    // To a browser, two slashes would start the name of another host.
    let path = uri.path().trim_start_matches(['/', '\\']);
    let pairs = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    let others = pairs.filter(|(name, _)| name != TOKEN_PARAMETER);
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(others).finish();
    format!("/{path}{}{query}", if query.is_empty() { "" } else { "?" })
}
