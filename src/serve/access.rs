//! Who may ask, and what a browser may do with the answer.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use url::{Host, Url};

use super::error::{ApiError, Result};
use super::token::{Token, without_token};

/// Every answer gets those that it has not set itself.
const SAFEGUARDS: [(&str, &str); 7] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; \
         media-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    // Keeps pictures and video from other sites' pages, even where a browser does not say who asks.
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

pub struct Access {
    allowed_hosts: Vec<String>,
    token: Option<Token>,
}

pub async fn guard(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    let mut response = access.answer(request, next).await.into_response();
    for (name, value) in SAFEGUARDS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

impl Access {
    pub fn new(allowed_hosts: Vec<String>, token: Option<Token>) -> Access {
        Access { allowed_hosts, token }
    }

    async fn answer(&self, request: Request, next: Next) -> Result<Response> {
        let (headers, uri) = (request.headers(), request.uri());
        let is_for_page = request.method() == Method::GET && !uri.path().starts_with("/api/");
        let host = self.check_host(headers)?;
        self.check_origin(headers, host)?;
        check_site(headers, is_for_page)?;
        match &self.token {
            // The address bar and the history are no place for a secret.
            Some(token) if is_for_page && token.is_in_url(uri) => {
                let cookie = token.cookie(text(headers, "x-forwarded-proto") == Some("https"));
                Ok(([(header::SET_COOKIE, cookie)], Redirect::to(&without_token(uri))).into_response())
            }
            Some(token) if !token.is_in_headers(headers) && !token.is_in_url(uri) => Err(ApiError::new(
                StatusCode::UNAUTHORIZED,
                "this server needs its token; open the address that `simdb serve` printed, or send \
                 `Authorization: Bearer TOKEN`",
            )),
            _ => Ok(next.run(request).await),
        }
    }

    /// Anybody's domain can be made to point at this machine, and its pages would then count as the server's own.
    /// The port proves nothing, and a tunnel changes it.
    fn check_host<'a>(&self, headers: &'a HeaderMap) -> Result<&'a str> {
        let host = text(headers, "host").unwrap_or_default();
        let url = Url::parse(&format!("http://{host}")).ok().filter(is_bare);
        let is_known = url.as_ref().is_some_and(|url| match url.host() {
            Some(Host::Ipv4(ip)) => ip.is_loopback() || self.token.is_some(),
            Some(Host::Ipv6(ip)) => ip.is_loopback() || self.token.is_some(),
            name => name == Some(Host::Domain("localhost")) || self.is_allowed(url),
        });
        if !is_known {
            return Err(refused(format!(
                "this server does not answer as {host:?}; ask for localhost, or start it with --allow-host"
            )));
        }
        Ok(host)
    }

    /// Another port of the same host is another site.
    fn check_origin(&self, headers: &HeaderMap, host: &str) -> Result<()> {
        let Some(origin) = text(headers, "origin") else { return Ok(()) };
        let is_own = Url::parse(origin).is_ok_and(|origin| {
            let own = Url::parse(&format!("{}://{host}", origin.scheme()));
            // A proxy may have replaced the host. The browser then vouches for the port, unless it is the usual one.
            let is_vouched =
                origin.port().is_none() || text(headers, "sec-fetch-site") == Some("same-origin");
            own.is_ok_and(|own| own.origin() == origin.origin()) || (self.is_allowed(&origin) && is_vouched)
        });
        if is_own { Ok(()) } else { Err(refused(OTHER_SITE)) }
    }

    fn is_allowed(&self, url: &Url) -> bool {
        self.allowed_hosts.iter().any(|allowed| url.host_str() == Some(allowed))
    }
}

const OTHER_SITE: &str = "this request comes from another site's page, and only simdb's own page may ask";

/// Another site may link to the page, and do nothing else.
fn check_site(headers: &HeaderMap, is_for_page: bool) -> Result<()> {
    match text(headers, "sec-fetch-site") {
        None | Some("same-origin" | "none") => Ok(()),
        _ if is_for_page && text(headers, "sec-fetch-dest") == Some("document") => Ok(()),
        _ => Err(refused(OTHER_SITE)),
    }
}

/// A header that is repeated or is not text reads as empty, which passes no check.
fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let mut values = headers.get_all(name).into_iter();
    let first = values.next()?.to_str().ok().filter(|_| values.next().is_none());
    Some(first.unwrap_or_default())
}

/// Whether it has only a scheme, a host and a port.
fn is_bare(url: &Url) -> bool {
    url.as_str() == url.origin().ascii_serialization() + "/"
}

fn refused(message: impl std::fmt::Display) -> ApiError {
    ApiError::new(StatusCode::FORBIDDEN, message)
}
