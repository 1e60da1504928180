//! NumPy's .npy files.

use super::array::{Element, Kind, Sink, checked_shape};
use super::error::{Flaw, Problem};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use std::io::Read;
use stroop_core::data::BadData;

pub(super) fn read(bytes: &mut dyn Read, sink: &mut dyn Sink) -> Result<(), Flaw> {
    let header = header(bytes)?;
    let (element, shape) = (element(&header)?, checked_shape(header.shape())?);
    element.read_dense(bytes, &shape, header.order() == Order::Fortran, sink)
}

pub(super) fn element(header: &NpyHeader) -> Result<Element, Flaw> {
    let not_real = || Problem::NotReal(format!("values of type {}", header.dtype().descr()));
    let DType::Plain(dtype) = header.dtype() else {
        return Err(not_real().into());
    };
    let (kind, size) = match (dtype.type_char(), dtype.size_field() as usize) {
        (TypeChar::Bool, 1) => (Kind::Boolean, 1),
        (TypeChar::Uint, size @ (1 | 2 | 4 | 8)) => (Kind::Unsigned, size),
        (TypeChar::Int, size @ (1 | 2 | 4 | 8)) => (Kind::Signed, size),
        (TypeChar::Float, size @ (2 | 4 | 8)) => (Kind::Float, size),
        _ => return Err(not_real().into()),
    };
    Ok(Element {
        kind,
        size,
        big_endian: dtype.endianness() == Endianness::Big,
    })
}

/// `npyz` allocates, recurses and multiplies on the word of a header, so it is vetted first.
pub(super) fn header(bytes: &mut dyn Read) -> Result<NpyHeader, Flaw> {
    let mut header = vec![0; 12];
    bytes.read_exact(&mut header)?;
    let text_start = if header[6] == 1 { 10 } else { 12 };
    let length = header[8..text_start]
        .iter()
        .rfold(0, |length, &byte| length << 8 | usize::from(byte));
    if !(16..=1 << 16).contains(&length) {
        return Err(Problem::Damaged("the length of its header is impossible").into());
    }
    header.resize(text_start + length, 0);
    bytes.read_exact(&mut header[12..])?;
    let count = |wanted: fn(&u8) -> bool| {
        header[text_start..]
            .iter()
            .filter(|byte| wanted(byte))
            .count()
    };
    if count(|byte| b"([{".contains(byte)) > 2 {
        return Err(Problem::NotReal("records".into()).into());
    }
    if count(u8::is_ascii_digit) > 18 {
        return Err(BadData::TooManyEntries.into());
    }
    Ok(NpyHeader::from_reader(&header[..])?)
}
