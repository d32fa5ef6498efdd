//! `simdb serve`, over real HTTP on loopback.

mod access;
mod browsing;
mod lifetime;
mod limits;
mod marks;
mod media;
mod point_sets;
mod searching;
mod server;

use std::thread;
use std::time::{Duration, Instant};

use super::sandbox::{Sandbox, footage};

/// A film with a small mirrored copy and an identical one, another with a copy, and a third alone.
fn with_copies() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.render("videos/film.mp4", &footage(1, 6));
    sandbox.render("videos/film-small.mp4", &format!("{},scale=96:72,hflip", footage(1, 6)));
    sandbox.copy("videos/film.mp4", "videos/old/film.mp4");
    sandbox.render("videos/news.mp4", &footage(2, 4));
    sandbox.render("videos/news-small.mp4", &format!("{},scale=96:72", footage(2, 4)));
    sandbox.render("videos/lone.mp4", &footage(3, 3));
    sandbox.ingest("videos", 0);
    sandbox
}

/// Two tight groups of three sets, and one set far from both. They are quicker to make than videos.
fn with_sets() -> Sandbox {
    let sandbox = Sandbox::new();
    let shifts =
        [("a1", 0.0), ("a2", 0.1), ("a3", 0.2), ("b1", 50.0), ("b2", 50.1), ("b3", 50.2), ("c", 900.0)];
    let rows = shifts.iter().flat_map(|(id, shift)| {
        (0..10).map(move |step| format!("{id},{},{}\n", shift + f64::from(step), step * step % 7))
    });
    sandbox.write("sets.csv", format!("id,x,y\n{}", String::from_iter(rows)));
    sandbox.ingest("sets.csv", 0);
    sandbox
}

/// For what another process does. It gives up before the tool's own time-out of a minute could do the job.
#[track_caller]
fn wait_until(mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(50);
    while !is_so() {
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}
