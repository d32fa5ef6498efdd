//! Decoders for the ways in which archives and servers pack bytes.
//!
//! Bytes that came out once must come out again, whatever the sizes of the reads, and whatever follows a stream that
//! was cut off. So each gives all that comes before damage, and only then an error.

mod chunked;
mod inflate;

use std::borrow::BorrowMut;
use std::io::{self, BufRead, Read};
use std::marker::PhantomData;

use brotli_decompressor::{BrotliDecoderParameter, Decompressor};

use self::chunked::Chunks;
pub(super) use self::chunked::is_chunked;
use self::inflate::Inflation;
pub(super) use self::inflate::{GZIP_MAGIC, gunzip_head};
use super::stream::Stream;
use crate::db::Coding;

/// Brotli reads ahead by this much, so it must be the last layer that its input has.
const BROTLI_INPUT_BYTES: usize = 4096;

/// Undoes a coding, and takes no more of the input than belongs to it.
trait Decoder {
    fn read(&mut self, input: &mut Stream, output: &mut [u8]) -> io::Result<usize>;
}

/// What the rest of `input` decodes to. It is a stream, or a reference to one.
pub(super) fn decoded<'a: 'b, 'b>(input: impl BorrowMut<Stream<'a>> + 'b, coding: Coding) -> Stream<'b> {
    decoded_in_steps(input, coding, BROTLI_INPUT_BYTES)
}

/// At least what [`decoded`] gave, though the input now goes on. Brotli drops what it has decoded of the step in which
/// it meets damage, so it gets a byte at a time. That is too slow for all the pages of a crawl.
pub(super) fn decoded_again<'a: 'b, 'b>(
    input: impl BorrowMut<Stream<'a>> + 'b,
    coding: Coding,
) -> Stream<'b> {
    decoded_in_steps(input, coding, 1)
}

fn decoded_in_steps<'a: 'b, 'b>(
    input: impl BorrowMut<Stream<'a>> + 'b,
    coding: Coding,
    step_bytes: usize,
) -> Stream<'b> {
    match coding {
        Coding::Gzip | Coding::Zlib | Coding::Deflate => {
            through(input, coding, Inflation::new(coding, |_| false))
        }
        Coding::Chunked => through(input, coding, Chunks::default()),
        Coding::Brotli => {
            let (spot, watch) = (input.borrow().spot(), input.borrow().watch);
            let input = Decoding { input, decoder: Verbatim { step_bytes }, stream: PhantomData };
            let mut decoder = Decompressor::new(input, BROTLI_INPUT_BYTES);
            // HTTP's brotli has a window of 16 MiB. The large one would let ten bytes claim a gigabyte.
            decoder.set_parameter(BrotliDecoderParameter::BROTLI_DECODER_PARAM_LARGE_WINDOW, 0);
            Stream::of_decoder(decoder, coding, spot, watch)
        }
    }
}

/// What gzip members decode to, up to a later one before which `stops` holds of the input.
pub(super) fn gunzipped<'b>(input: &'b mut Stream, stops: fn(&mut Stream) -> bool) -> Stream<'b> {
    through(input, Coding::Gzip, Inflation::new(Coding::Gzip, stops))
}

fn through<'a: 'b, 'b>(
    input: impl BorrowMut<Stream<'a>> + 'b,
    coding: Coding,
    decoder: impl Decoder + 'b,
) -> Stream<'b> {
    let (spot, watch) = (input.borrow().spot(), input.borrow().watch);
    Stream::of_decoder(Decoding { input, decoder, stream: PhantomData }, coding, spot, watch)
}

struct Decoding<'a, I, D> {
    input: I,
    decoder: D,
    stream: PhantomData<Stream<'a>>,
}

impl<'a, I: BorrowMut<Stream<'a>>, D: Decoder> Read for Decoding<'a, I, D> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(self.input.borrow_mut(), output)
    }
}

struct Verbatim {
    step_bytes: usize,
}

impl Decoder for Verbatim {
    fn read(&mut self, input: &mut Stream, output: &mut [u8]) -> io::Result<usize> {
        // Whole steps, so that what is dropped at damage does not depend on how the input was buffered.
        let len = input.peek(self.step_bytes.min(output.len())).read(output)?;
        input.consume(len);
        Ok(len)
    }
}
