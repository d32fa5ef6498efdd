//! A picture that is ready to be sent.

use axum::http::header;
use axum::response::{IntoResponse, Response};

use crate::serve::error::{ApiError, Result};

pub struct Image {
    pub mime: &'static str,
    pub bytes: Vec<u8>,
}

impl Image {
    pub fn jpeg(bytes: Vec<u8>) -> Image {
        Image { mime: "image/jpeg", bytes }
    }

    /// A PNG of the grey levels that `level` gives for each column and row.
    pub fn grey([width, height]: [usize; 2], level: impl Fn(usize, usize) -> u8) -> Result<Image> {
        let pixels = Vec::from_iter((0..width * height).map(|place| level(place % width, place / width)));
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
        encoder.set_color(png::ColorType::Grayscale);
        let mut writer = encoder.write_header().map_err(ApiError::internal)?;
        writer.write_image_data(&pixels).and_then(|()| writer.finish()).map_err(ApiError::internal)?;
        Ok(Image { mime: "image/png", bytes })
    }
}

impl IntoResponse for Image {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, self.mime)], self.bytes).into_response()
    }
}
