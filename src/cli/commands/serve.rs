//! `simdb serve`

use std::env;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use serde_json::json;
use url::form_urlencoded;

use crate::Db;
use crate::cli::arguments::Decoding;
use crate::cli::exit::Result;
use crate::cli::interrupt;
use crate::cli::output::{Output, note};
use crate::present::options::{Protection, Usage, host};
use crate::present::text;
use crate::serve::{DEFAULT_UPLOAD_MB, Server, Settings};

/// "SIMD" on a telephone's keys.
const DEFAULT_PORT: u16 = 7463;
const TOKEN_VARIABLE: &str = "SIMDB_TOKEN";

#[derive(clap::Args)]
#[command(after_help = "The store can be ingested into, compacted or repaired meanwhile. Ctrl-C stops.\n\
                        From another machine, use a tunnel: ssh -L 7463:localhost:7463 HOST")]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// The port to listen on; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,

    /// The IP address to listen on; any but loopback needs a token
    #[arg(long, visible_alias = "bind", value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,

    /// Answer under this name too, such as a proxy's; it needs a token, and can be repeated
    #[arg(long, value_name = "NAME", value_parser = host)]
    allow_host: Vec<String>,

    /// Ask every client for this secret [default: SIMDB_TOKEN, or a random one where one is needed]
    #[arg(long)]
    token: Option<String>,

    /// Refuse a larger clip
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_UPLOAD_MB)]
    max_upload: u32,

    #[command(flatten)]
    protection: Protection,

    #[command(flatten)]
    decoding: Decoding,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result {
    let address = SocketAddr::new(arguments.host, arguments.port);
    let settings = Settings {
        address,
        allowed_hosts: arguments.allow_host,
        token: token(arguments.token)?,
        protected: arguments.protection.paths()?,
        max_upload_bytes: u64::from(arguments.max_upload) * 1_000_000,
        extractor: arguments.decoding.extractor(),
    };
    crate::release_freed_memory();
    let db = Db::open(&arguments.store)?;
    let server = Server::bind(settings).map_err(|cause| cannot_listen(address, &cause))?;
    let is_interrupted = interrupt::catch_first();
    announce(&server, output)?;
    let on_stop = |marks| {
        if marks > 0 {
            let marks = text::count(marks, "mark");
            note(format_args!("Waiting for another writer, to store {marks}. Ctrl-C again gives that up."));
        }
    };
    Ok(server.run(db, is_interrupted, on_stop)?)
}

fn announce(server: &Server, output: &mut Output) -> Result {
    if output.is_json {
        output.json(
            &json!({ "url": server.url(), "port": server.address().port(), "token": server.token() }),
        )?;
    } else {
        let encoded = |token: &str| String::from_iter(form_urlencoded::byte_serialize(token.as_bytes()));
        let query = server.token().map(|token| format!("?token={}", encoded(token))).unwrap_or_default();
        output.line(format_args!("Serving at {}{query}", server.url()))?;
    }
    if !server.address().ip().is_loopback() {
        let address = server.address();
        note(format_args!(
            "warning: others can reach {address}, and nothing that is sent there is encrypted"
        ));
    }
    Ok(output.flush()?)
}

fn token(given: Option<String>) -> std::result::Result<Option<String>, Usage> {
    let inherited = || env::var_os(TOKEN_VARIABLE).map(|it| it.to_string_lossy().into_owned());
    let token = given.or_else(inherited);
    // An empty one is most likely an unset shell variable, and must not turn the check off.
    if token.as_ref().is_some_and(|it| it.is_empty() || !it.bytes().all(|byte| byte.is_ascii_graphic())) {
        return Err(Usage::new(format!(
            "the token of --token or {TOKEN_VARIABLE} is empty, or has more than ASCII without spaces; give another"
        )));
    }
    Ok(token)
}

fn address(text: &str) -> std::result::Result<IpAddr, &'static str> {
    match text {
        "localhost" => Ok(Ipv4Addr::LOCALHOST.into()),
        _ => text.parse().map_err(|_| "give an IP address, such as 0.0.0.0 for all of this machine's"),
    }
}

fn cannot_listen(address: SocketAddr, cause: &io::Error) -> String {
    let advice = match cause.kind() {
        ErrorKind::AddrNotAvailable => "give --host an address of this machine",
        _ => "choose another --port, or --port 0 for a free one",
    };
    format!("cannot listen on {address}: {cause}; {advice}")
}
