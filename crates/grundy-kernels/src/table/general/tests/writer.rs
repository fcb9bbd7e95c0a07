//! Generated rules, for the tests.

use crate::testing::random_expr;

const LISTS: &str = "param A = [3, 1, 4, 1], B = [[2, 7], [1, 8, 2], [8, 3]]\n";

/// Writes rules of every form. In a template, `#` is a small number, `$` a name in scope, `@` an expression and `?` a set.
pub(super) struct Writer<'r> {
    rng: &'r mut fastrand::Rng,
    names: Vec<String>,
    depth: usize,
}

impl<'r> Writer<'r> {
    pub(super) fn new(rng: &'r mut fastrand::Rng) -> Self {
        Writer { rng, names: Vec::new(), depth: 0 }
    }

    fn pick(&mut self, templates: &str) -> String {
        let template = self.rng.choice(templates.split(" ; ").collect::<Vec<_>>()).unwrap();
        self.depth += 1;
        let text = template.chars().map(|c| self.fill(c)).collect();
        self.depth -= 1;
        text
    }

    fn fill(&mut self, c: char) -> String {
        match c {
            '#' => self.rng.u8(1..8).to_string(),
            '$' => self.names[self.rng.usize(..self.names.len()).max(self.rng.usize(..self.names.len()))].clone(),
            '@' if self.depth > 3 => self.pick("$ ; #"),
            '@' if self.rng.u8(..4) == 0 => {
                let printer = grundy_core::lang::Names { position: self.names.clone(), ..Default::default() };
                format!("({})", printer.show(&random_expr(self.rng, self.names.len(), 3)))
            }
            '@' if self.rng.u8(..8) == 0 => self.of_lists(),
            '@' => self.pick(
                "$ ; $ ; $ ; # ; ($ / #) ; ($ - #) ; ($ % #) ; (# * $ - $) ; (@ + @) ; (@ - @) ; ($ * $) ; (x / $) ; (x % $) ; ((x + #) % $) ; (@ / (# - 2 * $ * 9)) ; \
                 (@ % ($ + 1)) ; gcd(@, @) ; (@ xor @) ; [#, #, #][@ % 3] ; [@, @][$ % 2] ; (@ in ?) ; min(? upto 99) ; \
                 max(? upto @) ; (if @ < @ then @ else @) ; ($ * 1000000007 * $ % #) ; (1 << $ % 70) ; (@ >> $) ; prime_pi($)",
            ),
            '?' if self.depth > 3 => self.pick("1..# ; {#, $}"),
            '?' => self.pick(
                "1..$ ; 1..$ ; 0..$ / # ; @..@ ; 1..# ; #..$ step # ; 1..$ step $ % # + 1 ; {@, @, #} ; {#, #} ; {1, 2, 4, 7, 9, 3#} ; \
                 squares upto $ ; primes upto $ ; fibonacci upto @ ; powers(#) upto $ ; powers($ + 1) upto @ ; divisors($ + 1) ; \
                 digits($ * #) ; ? except {#, $} ; 1..$ except ? ; ? upto @",
            ),
            _ => c.to_string(),
        }
    }

    /// A number that comes from a list, which may be one of the parameters `A` and `B`.
    fn of_lists(&mut self) -> String {
        let (outer, name) = (self.names.len(), format!("v{}", self.names.len()));
        let source = self.pick("? upto 40 ; ? upto 40 ; A ; B[$ % 3] ; [@, $, #]");
        self.names.push(name.clone());
        let head = self.pick("@ ; @ < $ ; 9 / ($ - #) > 1 ; A[$ % 4] ; is_prime(B[$ % 3][$ % 2])");
        let guard = self.pick(" ;  ;  if @");
        self.names.truncate(outer);
        let function = self.pick("any ; any ; all ; sum ; len ; min ; max");
        let (open, close) = if function == "len" || self.rng.bool() { ("[", "]") } else { ("", "") };
        let list = format!("{function}({open}{head} for {name} in {source}{guard}{close})");
        self.pick(&format!(
            "{list} ; {list} ; {list} ; A[@ % 4] ; A[$] ; B[$ % 3][$ % 2] ; (@ in A) ; len(B[$ % 3])"
        ))
    }

    fn clauses(&mut self, most: usize) -> String {
        let clause = |_| {
            let name = format!("v{}", self.names.len());
            let text = self.pick(
                " for _ in ? ;  for _ in ? ;  for _ in ? ;  for _ in 1..$ ;  for _ in [$, @] ;  for _ in A ;  let _ = @ ;  if @ ;  if @ <= @ ;  if # * $ > $ and @ != @ ;  \
                 if $ % # != 1 or @ < @",
            );
            let named = text.replace(" _ ", &format!(" {name} "));
            self.names.extend((named != text).then_some(name));
            named
        };
        (0..most).map(clause).collect()
    }

    /// A position that is mostly earlier than the one in hand.
    fn position(&mut self, arity: usize) -> String {
        let falling = self.rng.usize(..arity);
        let number = |place: usize| {
            let name = self.names[place].clone();
            let templates = match place.cmp(&falling) {
                std::cmp::Ordering::Less => "_ ; _ ; _ / 2",
                std::cmp::Ordering::Equal => {
                    "_ - 1 - $ ; _ - # - # * $ ; _ - 1 - abs(@) ; min(_ - 1, @) ; (_ - 1) / # ; _ - #"
                }
                std::cmp::Ordering::Greater => "_ ; _ ; _ ; _ - $ ; _ - $ ; @ % 9 ; _ + 1",
            };
            self.pick(&templates.replace('_', &name))
        };
        let numbers: Vec<_> = (0..arity).map(number).collect();
        if arity == 1 { numbers.concat() } else { format!("({})", numbers.join(", ")) }
    }

    fn rule(&mut self, arity: usize) -> String {
        self.names.truncate(arity);
        let count = self.rng.usize(..4);
        let (pattern, clauses) = (self.names.join(", "), self.clauses(count));
        let (a, b) = (self.position(arity), self.position(arity));
        let option = match self.rng.u8(..9) {
            0 | 1 => format!("[{a}, {b}]"),
            2 => format!("[{a}] * {} + [{b}]", self.pick("$ ; # ; abs(@)")),
            3 => {
                let count = self.rng.usize(1..3);
                let inner = self.clauses(count);
                format!("[{}{inner}]{}", self.position(arity), self.pick(" ;  ;  * $"))
            }
            4 => format!("{a}, []"),
            _ => a,
        };
        if arity == 1 {
            format!("{pattern} -> {option}{clauses}")
        } else {
            format!("({pattern}) -> {option}{clauses}")
        }
    }

    pub(super) fn game(&mut self, arity: usize) -> String {
        self.names = ["x", "y", "z"].map(String::from)[..arity].to_vec();
        let require =
            self.pick(" ;  ;  ; \nrequire $ % # != 2 ; \nrequire $ + $ < 9# ; \nrequire @ < # or @");
        let count = self.rng.usize(1..4);
        let rules: Vec<_> = (0..count).map(|_| self.rule(arity)).collect();
        format!("{LISTS}{}{require}", rules.join("\n"))
    }

    /// A split of one heap that is the same from either end, unless a guard or a small change spoils that.
    pub(super) fn split(&mut self) -> String {
        self.names = ["x", "i"].map(String::from).to_vec();
        let (gap, low, other) =
            (self.rng.u8(1..4), self.rng.u8(..3), self.pick("i ; i ; i ; i ; i ; i - 1 ; i / 2 * 2"));
        let guard = self.pick("i ; @ < @ ; $ % # != 1 ; 1 ; 1");
        let guard = self.pick(&format!(
            "{guard} ; i != ~ ; abs(i - ~) > # ; gcd(i, ~) == 1 ; i * ~ % # != 1 ; i < ~ ; i % 3 != 1 and ~ % 3 != 1 ; \
             i % 3 == 1 or ~ % 3 == # % 2 ; (i xor ~) % 3 != 0 ; i / ~ < 9# ; max(i, ~) <= 2 * min(i, ~) + #"
        ));
        let parts = self.pick("[i, ~] ; [~, i] ; [i, ~, i] ; [i] * # + [~] * # ; [p for p in [i, ~]] ; [i / 2, ~ / 2] ; min(i, ~)");
        let (end, slack) = (gap + low, self.pick("0 ; 0 ; 0 ; 1"));
        let rule = format!(
            "{LISTS}x -> {parts} for i in {low}..x - {end} - {slack} let j = x - {gap} - {other} if {guard}"
        );
        rule.replace('~', &self.pick("j ; j ; (j + 0)"))
    }

    /// A game on two or three numbers with its mirror image, which a small change may spoil.
    pub(super) fn mirrored(&mut self, arity: usize) -> String {
        self.names = ["x", "y", "z"].map(String::from)[..arity].to_vec();
        let (count, third) = (self.rng.usize(..3), if arity == 3 { ", z" } else { "" });
        let clauses = self.clauses(count);
        let (a, b) =
            (self.pick("x - 1 - abs(@) ; x - # ; (x - 1) / #"), self.pick("y ; y ; y - abs(@) ; y / 2"));
        let swap =
            |text: &str| {
                let letters: Vec<char> = format!(" {text} ").chars().collect();
                let swapped =
                    |near: &[char]| match near[1] {
                        'x' | 'y' if !near[0].is_alphabetic() && !near[2].is_alphabetic() => {
                            if near[1] == 'x' { 'y' } else { 'x' }
                        }
                        other => other,
                    };
                letters.windows(3).map(swapped).collect::<String>()
            };
        let flaw = self.pick(" ;  ;  ;  ;  if x != # ; \nrequire x % 5 != 4 ; \nrequire (x + y) % 5 != 4 ; \nrequire x * y < 4#");
        let head = format!("(x, y{third}) ->");
        format!(
            "{LISTS}{head} ({a}, {b}{third}){clauses}\n{head} ({}, {}{third}){}{flaw}",
            swap(&b),
            swap(&a),
            swap(&clauses)
        )
    }
}
