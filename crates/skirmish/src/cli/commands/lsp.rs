//! `skirmish lsp`

use clap::Args;
use lsp_server::{Connection, Message};

use crate::cli::failure::{Ended, Failure};
use crate::lab::{Lab, Verdict};
use crate::language::Server;

/// Serve an editor with the Language Server Protocol, on standard input and output
#[derive(Args)]
#[command(
    after_help = "Example:\n  skirmish lsp\n\nAn editor starts this itself. The manual's page on editors says how to set it up."
)]
pub(crate) struct Lsp {
    /// Accepted because some editors pass it; there is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub(super) fn run(&self, lab: &Lab) -> Ended {
        let ((connection, threads), mut server) = (Connection::stdio(), Server::new(&lab.engine));
        for message in &connection.receiver {
            if matches!(&message, Message::Notification(notification) if notification.method == "exit") {
                break;
            }
            let mut replies = Vec::from_iter(server.receive(message));
            if connection.receiver.is_empty() {
                replies.extend(server.diagnostics());
            }
            // If the editor has gone, its input ends too.
            replies.into_iter().for_each(|reply| _ = connection.sender.send(reply));
        }
        drop(connection);
        threads.join().map_err(|error| {
            Failure::new(
                format!("cannot speak the Language Server Protocol here: {error}"),
                "have an editor start this command; `skirmish check FILE` is for a terminal",
            )
        })?;
        Ok(Verdict::Done)
    }
}
