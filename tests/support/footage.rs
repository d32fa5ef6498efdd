//! Video that ffmpeg makes up.

/// A filter graph for footage that is unlike that of any other seed: blotches that drift into new ones.
pub fn footage(seed: u32, seconds: u32) -> String {
    let noise = format!("255*mod(abs(sin(X*12.9898+Y*78.233+N*37.719+{seed}*4.581))*43758.5453,1)");
    format!(
        "color=size=16x12:rate=2:duration={},format=yuv420p,geq=lum='{noise}':cb=128:cr=128,\
         scale=160:120,framerate=12:scene=100,trim=duration={seconds}",
        seconds + 1
    )
}
