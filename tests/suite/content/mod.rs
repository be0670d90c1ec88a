//! Content in bulk: sheets, imports, tables, and records that extend others.

mod sheets;
