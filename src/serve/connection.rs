//! Takes connections, a bounded number at a time. axum's own loop has no limits and no time-outs.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::limits::{MAX_CONNECTIONS, MAX_HEAD_BYTES, READ_TIMEOUT, WRITE_TIMEOUT};
use super::socket::Socket;

/// After the system has refused a connection, for lack of files or memory.
const RETRY_PAUSE: Duration = Duration::from_millis(100);
/// To close on unread bytes resets the connection, and a client who is still sending would never see why it was refused.
const LINGER: Duration = Duration::from_secs(2);

pub async fn accept(listener: TcpListener, router: Router) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(RETRY_PAUSE).await;
            continue;
        };
        let router = router.clone();
        tokio::spawn(async move {
            serve(stream, router).await;
            drop(place);
        });
    }
}

/// Whatever goes wrong here is between one client and the network, and there is nobody left to tell.
async fn serve(mut stream: TcpStream, router: Router) {
    stream.set_nodelay(true).ok();
    let socket = TokioIo::new(Socket::new(&mut stream, WRITE_TIMEOUT));
    let served = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(READ_TIMEOUT)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(socket, TowerToHyperService::new(router))
        .await;
    if served.is_ok() {
        timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await.ok();
    }
}
