//! Each kind of result as text and as CSV.

mod catalogue;
