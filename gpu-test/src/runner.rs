//! A runner's process, started again whenever it crashes or hangs.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::job::{Reply, Request};

/// lavapipe keeps code for every texture and sampler that it has seen, so a process is not kept for ever.
const REQUESTS_PER_PROCESS: u32 = 200;

pub struct Runner {
    command: Command,
    timeout: Duration,
    process: Option<Process>,
}

struct Process {
    child: Child,
    replies: Receiver<Reply>,
    requests: u32,
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only when the process has gone already.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Runner {
    pub fn new(mut command: Command, timeout: Duration) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        Self { command, timeout, process: None }
    }

    pub fn run(&mut self, request: &Request) -> Result<Reply> {
        let mut process = self.process.take().map_or_else(|| self.start(), Ok)?;
        let input = process.child.stdin.as_mut().context("a runner has no input")?;
        // A failure shows as a missing reply.
        _ = writeln!(input, "{}", serde_json::to_string(request)?);
        Ok(match process.replies.recv_timeout(self.timeout) {
            Ok(reply) => {
                process.requests += 1;
                self.process = (process.requests < REQUESTS_PER_PROCESS).then_some(process);
                reply
            }
            Err(RecvTimeoutError::Timeout) => Reply::Failed("no result in time".into()),
            Err(RecvTimeoutError::Disconnected) => {
                Reply::Failed(format!("the runner ended ({})", process.child.wait()?))
            }
        })
    }

    fn start(&mut self) -> Result<Process> {
        let mut child =
            self.command.spawn().with_context(|| format!("cannot start {:?}", self.command.get_program()))?;
        let output = BufReader::new(child.stdout.take().context("a runner has no output")?);
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            // A driver may print lines of its own.
            let mut replies = output.lines().map_while(Result::ok).filter_map(|line| serde_json::from_str(&line).ok());
            replies.try_for_each(|reply| sender.send(reply))
        });
        Ok(Process { child, replies, requests: 0 })
    }
}
