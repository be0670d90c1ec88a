//! The integration tests. They drive the real program, or the public library.

mod support;

mod balance;
mod bench;
mod breakdown;
mod certainty;
mod combat;
mod compatibility;
mod content;
mod dice;
mod docs;
mod embedding;
mod errors;
mod examples;
mod extending;
mod faults;
mod files;
mod fit;
mod formulas;
mod games;
mod input;
mod limits;
mod map;
mod names;
mod odds;
mod pages;
mod paths;
mod play;
mod properties;
mod rank;
mod rows;
mod run;
mod set;
mod settings;
mod sim;
mod variants;
