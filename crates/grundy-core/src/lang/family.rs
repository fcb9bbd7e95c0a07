//! A family of sums, whose winners are to be counted.

use std::sync::Arc;

use super::{Formula, Rule};

/// Each turn of each rule is a member, unless it has an illegal part. The rules read no position.
#[derive(Clone, Debug)]
pub struct Family {
    pub rules: Vec<Rule>,
    pub text: Arc<str>,
    /// What is added up over the members, in the variables of the rules.
    pub weight: Option<Formula>,
}
