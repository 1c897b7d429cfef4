//! Loops and switches, in forms that survive GLSL compilers.

use super::super::Body;
use crate::graph::*;
use crate::passes::limits::JUMPS_IN_A_ROW;

impl<'a> Body<'a, '_> {
    /// Prints the head of a loop that ends after 2^32 turns at the latest.
    ///
    /// Only for other languages does naga bound loops, so that no compiler assumes their end. And without an
    /// exit at the top, Mesa 22.3 gives an invocation that has left a loop the values of later turns.
    pub fn bounded_loop(&mut self, at: Location) {
        let turn = self.temporary("turn");
        self.module.out.start(at, &format!("for (var {turn} = 1u; {turn} != 0u; {turn}++)"));
    }

    /// Prints a wide switch as several, since Mesa makes each case of GLSL a conditional jump.
    pub fn row_of_switches(
        &mut self,
        selector: ValueId,
        cases: &'a [SwitchCase],
        default: &'a [Stmt],
        at: Location,
    ) {
        let (chosen, misses) = (self.temporary("selector"), self.temporary("misses"));
        self.module.out.start(at, &format!("let {chosen} = "));
        self.end_with(selector);
        self.module.out.start(at, &format!("var {misses} = 0u;\n"));
        let groups = cases.chunks(JUMPS_IN_A_ROW);
        let all = groups.len();
        for group in groups {
            self.switch_around(&chosen, &format!("{{ {misses}++; }}"), at, |this| {
                this.cases(selector, group, at)
            });
        }
        // A `break` in the default needs a switch to leave.
        self.switch_around(&misses, "{}", at, |this| {
            this.module.out.start(at, &format!("case {all}u"));
            this.arm(default, at);
        });
    }

    fn switch_around(&mut self, selector: &str, default: &str, at: Location, cases: impl FnOnce(&mut Self)) {
        self.module.out.start(at, &format!("switch {selector} {{\n"));
        self.module.out.depth += 1;
        cases(self);
        self.module.out.start(at, &format!("default {default}\n"));
        self.module.out.depth -= 1;
        self.module.out.start(at, "}\n");
    }

    fn temporary(&mut self, stem: &str) -> String {
        let name = self.module.names.temporary(stem);
        self.module.names[name].to_owned()
    }
}
