//! The library for the playground: a question in, and a report out, both as JSON. `web/src/protocol.ts` has the types.
//!
//! It keeps nothing between questions, so the page can end a worker at any time.

mod explore;
mod play;
mod question;
mod reply;
mod source;

use std::time::Duration;

use grundy::Budget;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

/// A phone gives a page little more.
const MEMORY: u64 = 768 << 20;

#[wasm_bindgen]
extern "C" {
    /// The worker defines it.
    #[wasm_bindgen(js_name = onProgress)]
    fn on_progress(unit: &str, done: f64, total: Option<f64>);
}

#[derive(Deserialize)]
struct Request {
    source: source::Source,
    seconds: u32,
    question: question::Question,
}

/// Gives `{"answer": …}` or `{"fault": …}`.
#[wasm_bindgen]
pub fn ask(request: &str) -> String {
    let request = serde_json::from_str(request).map_err(|error| grundy::Error::input(error.to_string()));
    let answer = request.and_then(|Request { source, seconds, question }| {
        let budget = Budget::new().memory(MEMORY).timeout(Duration::from_secs(seconds.into()));
        let budget = budget
            .on_progress(|now| on_progress(now.unit, now.done as f64, now.total.map(|total| total as f64)));
        question.answer(&source, &budget)
    });
    answer
        .map_or_else(|error| json!({ "fault": reply::fault(&error) }), |answer| json!({ "answer": answer }))
        .to_string()
}

/// The text of a file, in whatever encoding it was saved.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> String {
    grundy::decode(bytes).into_owned()
}
