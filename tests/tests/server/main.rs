//! The client of Futhark servers, against stand-ins for their faults and for the newer dialect.
#![cfg(unix)]

mod aliasing;
mod arguments;
mod attributes;
mod commands;
mod faults;
mod files;
mod full_disk;
mod groups;
mod harness;
mod limits;
mod manual;
mod mismatches;
mod newer;
mod starting;
