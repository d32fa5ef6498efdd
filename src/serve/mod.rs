//! The HTTP server of `simdb serve`: the JSON API, the media and the page.
//!
//! One thread runs all connections. A request passes `access`, and whatever can block then takes its turn in a
//! `lane`, so threads and memory are bounded by `limits`. Marks go to the thread of `marker`, which outlasts them all.

mod access;
mod api;
mod app;
mod body;
mod connection;
mod error;
mod job;
mod lane;
mod limits;
mod marker;
mod media;
mod page;
mod reply;
mod request;
mod router;
mod socket;
mod token;

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::time::Duration;

use self::access::Access;
use self::app::App;
pub use self::limits::DEFAULT_UPLOAD_MB;
use self::marker::Marker;
pub use self::page::Report;
use self::token::Token;
use crate::{Db, Extractor};

/// How often the server looks whether it is to stop.
const STOP_POLL: Duration = Duration::from_millis(100);
/// Cancelled jobs get this long to end their ffmpeg.
const WIND_UP: Duration = Duration::from_secs(3);

/// What the user chose.
pub struct Settings {
    pub address: SocketAddr,
    /// Names under which the server is reached, besides its own.
    pub allowed_hosts: Vec<String>,
    pub token: Option<String>,
    pub protected: Vec<PathBuf>,
    pub max_upload_bytes: u64,
    pub extractor: Extractor,
}

/// A server that listens, and does not answer yet.
pub struct Server {
    listener: TcpListener,
    /// With the port that was taken, and the token that was made.
    settings: Settings,
}

impl Server {
    /// Makes a token if none is given and others may reach the server.
    pub fn bind(mut settings: Settings) -> io::Result<Server> {
        let listener = TcpListener::bind(settings.address)?;
        listener.set_nonblocking(true)?;
        settings.address = listener.local_addr()?;
        let is_shared = !settings.address.ip().is_loopback() || !settings.allowed_hosts.is_empty();
        if is_shared && settings.token.is_none() {
            settings.token = Some(token::generate()?);
        }
        Ok(Server { listener, settings })
    }

    pub fn address(&self) -> SocketAddr {
        self.settings.address
    }

    pub fn token(&self) -> Option<&str> {
        self.settings.token.as_deref()
    }

    /// Where a client on this machine finds the server. It has no token.
    pub fn url(&self) -> String {
        let ip = match self.address().ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        format!("http://{}/", SocketAddr::new(ip, self.address().port()))
    }

    /// Answers until `is_stopped`. Then it tells `on_stop` how many marks still wait, and stores them.
    pub fn run(self, db: Db, is_stopped: impl Fn() -> bool, on_stop: impl FnOnce(usize)) -> io::Result<()> {
        let token = self.token().map(|secret| Token::new(secret, self.address().port()));
        let access = Access::new(self.settings.allowed_hosts.clone(), token);
        let (marker, writer) = Marker::start(db.clone())?;
        let app = App::new(db, marker, self.settings);
        let runtime = tokio::runtime::Builder::new_current_thread()
            .max_blocking_threads(limits::MAX_THREADS)
            .enable_all()
            .build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            tokio::spawn(app.clone().warm_up());
            tokio::spawn(app.shelf.clone().sweep());
            tokio::spawn(connection::accept(listener, router::new(app, access)));
            while !is_stopped() {
                tokio::time::sleep(STOP_POLL).await;
            }
            io::Result::Ok(())
        })?;
        runtime.shutdown_timeout(WIND_UP);
        on_stop(writer.waiting());
        writer.finish()
    }
}
