//! A running server, and a client of it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

use crate::tool::sandbox::{Sandbox, assert_says, text};

/// In a path or a body that is sent, this stands for the sandbox's folder. Answers have names relative to it.
const HERE: &str = "$/";

pub struct Server {
    pub child: Child,
    pub port: u16,
    pub token: Option<String>,
    root: String,
    agent: Agent,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    root: String,
}

impl Server {
    /// Serves the sandbox's store on a free port.
    pub fn start(sandbox: &Sandbox, options: &str) -> Server {
        Server::spawn(sandbox, Server::command(sandbox).args(options.split_whitespace()))
    }

    pub fn command(sandbox: &Sandbox) -> Command {
        let mut command = sandbox.command(["serve", "store", "--port", "0", "--json"]);
        command.env_remove("SIMDB_TOKEN");
        command
    }

    pub fn spawn(sandbox: &Sandbox, command: &mut Command) -> Server {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let line =
            BufReader::new(child.stdout.take().unwrap()).lines().next().expect("it did not start").unwrap();
        let address: Value = serde_json::from_str(&line).unwrap();
        assert_eq!(address["url"], format!("http://127.0.0.1:{}/", address["port"]));
        Server {
            child,
            port: address["port"].as_u64().unwrap() as u16,
            token: address["token"].as_str().map(String::from),
            root: sandbox.path("").display().to_string(),
            agent: Agent::config_builder()
                .proxy(None)
                .http_status_as_error(false)
                .max_redirects(0)
                .build()
                .into(),
        }
    }

    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        let path = path.replace(HERE, &self.root.replace('/', "%2F")).replace('#', "%23");
        let request = Request::builder().method(method).uri(format!("http://127.0.0.1:{}{path}", self.port));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = match method {
            "POST" => self.agent.run(request.body(body).unwrap()),
            _ => self.agent.run(request.body(()).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        let (status, body) = (head.status.as_u16(), body.read_to_vec().unwrap());
        Reply { status, headers: head.headers, body, root: self.root.clone() }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path, &[], b"")
    }

    pub fn post(&self, path: &str, body: impl AsRef<[u8]>) -> Reply {
        self.request("POST", path, &[], body.as_ref())
    }

    /// The body of a mark on items in the sandbox.
    pub fn marking(&self, mark: &str, items: &[&str]) -> String {
        let items = Vec::from_iter(items.iter().map(|item| format!("{}{item}", self.root)));
        json!({ "mark": mark, "items": items }).to_string()
    }

    pub fn mark(&self, mark: &str, items: &[&str]) -> Reply {
        self.post("/api/marks", self.marking(mark, items))
    }

    /// Sends the start of a request, for what no ordinary client does. `rest` follows the header Host.
    pub fn begin(&self, method_and_path: &str, rest: impl AsRef<[u8]>) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        let head = format!("{method_and_path} HTTP/1.1\r\nHost: localhost\r\n");
        stream.write_all(&[head.as_bytes(), rest.as_ref()].concat()).unwrap();
        stream
    }

    /// Sends a whole request, and leaves the answer unread.
    pub fn begin_post(&self, path: &str, body: &[u8]) -> TcpStream {
        let head = format!("Content-Length: {}\r\n\r\n", body.len());
        self.begin(&format!("POST {path}"), [head.as_bytes(), body].concat())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// All that comes until the server hangs up.
pub fn heard(mut stream: TcpStream) -> String {
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

impl Reply {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).replace(&self.root, "")
    }

    #[track_caller]
    pub fn lines(&self) -> Vec<Value> {
        assert_eq!(self.status, 200, "{}", self.text());
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.header("content-type"), "application/json");
        self.lines().remove(0)
    }

    #[track_caller]
    pub fn assert_fails(&self, status: u16, words: &str) {
        assert_eq!(
            (self.status, self.header("content-type")),
            (status, "application/json"),
            "{}",
            self.text()
        );
        assert_says(text(&serde_json::from_str::<Value>(&self.text()).unwrap()["error"]), words);
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

/// The names of the `items` of an answer or of a part of one.
pub fn names(value: &Value) -> Vec<&str> {
    list(&value["items"]).iter().map(|item| text(&item["name"])).collect()
}
