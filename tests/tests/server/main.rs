//! The client of Futhark servers, against stand-ins for their faults and for the newer dialect.
#![cfg(unix)]

mod commands;
mod faults;
mod files;
mod harness;
mod limits;
mod manual;
mod newer;
mod starting;
