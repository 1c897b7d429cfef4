// The items that all programs use. They are compiled with each batch, in `shader!` and as plain Rust.

/// Sums up what a program has seen. Only `sum` depends on floats, so it alone has a slope.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Trace {
    pub bits: u32,
    pub sum: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Side {
    Left = -2,
    #[default]
    Middle = 5,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    #[default]
    Point,
    Disc(Vec2, f32),
    Bar {
        length: f32,
        width: f32,
        turns: u32,
    },
    Edge(Side),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Either<A, B> {
    Neither,
    First(A),
    Second { value: B },
    Both(A, B),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub t: f32,
    pub side: Side,
    pub id: Option<u32>,
}

impl Default for Hit {
    fn default() -> Self {
        Hit { t: 4.0, side: Side::Right, id: Some(1) }
    }
}

impl Trace {
    pub fn see(&mut self, word: u32) {
        self.bits = (self.bits.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b1).wrapping_add(1);
    }
}

pub trait Show: Value {
    fn show(&self, trace: &mut Trace);
}

impl Show for u32 {
    fn show(&self, trace: &mut Trace) {
        trace.see(*self);
    }
}

impl Show for i32 {
    fn show(&self, trace: &mut Trace) {
        trace.see(*self as u32);
    }
}

impl Show for bool {
    fn show(&self, trace: &mut Trace) {
        trace.see(*self as u32);
    }
}

impl Show for Side {
    fn show(&self, trace: &mut Trace) {
        trace.see(*self as u32);
    }
}

impl Show for f32 {
    fn show(&self, trace: &mut Trace) {
        trace.see(7);
        trace.sum += *self * ((trace.bits >> 30) + 1) as f32;
    }
}

impl Show for Trace {
    fn show(&self, trace: &mut Trace) {
        trace.see(self.bits);
        trace.sum += self.sum;
    }
}

impl Show for Vec2 {
    fn show(&self, trace: &mut Trace) {
        (self.x + 3.0 * self.y).show(trace);
    }
}

impl Show for Vec3 {
    fn show(&self, trace: &mut Trace) {
        (self.x + 3.0 * self.y - 2.0 * self.z).show(trace);
    }
}

impl Show for Quat {
    fn show(&self, trace: &mut Trace) {
        (self.x + 3.0 * self.y - 2.0 * self.z - self.w).show(trace);
    }
}

impl Show for Hit {
    fn show(&self, trace: &mut Trace) {
        (self.t, (self.side, self.id)).show(trace);
    }
}

impl Show for Shape {
    fn show(&self, trace: &mut Trace) {
        let summary = match *self {
            Shape::Point => (0, 0.0),
            Shape::Disc(centre, radius) => (1, centre.x + 3.0 * centre.y - radius),
            Shape::Bar { length, width, turns } => (turns ^ 2, length + 3.0 * width),
            Shape::Edge(side) => (side as u32, 1.0),
        };
        summary.show(trace);
    }
}

impl<A: Show> Show for Option<A> {
    fn show(&self, trace: &mut Trace) {
        trace.see(self.is_some() as u32);
        if let Some(value) = self {
            value.show(trace);
        }
    }
}

impl<A: Show, B: Show> Show for Result<A, B> {
    fn show(&self, trace: &mut Trace) {
        (self.ok(), self.err()).show(trace);
    }
}

impl<A: Show, B: Show> Show for Either<A, B> {
    fn show(&self, trace: &mut Trace) {
        if let Either::First(value) | Either::Both(value, _) = self {
            value.show(trace);
        }
        trace.see(3);
        if let Either::Second { value } | Either::Both(_, value) = self {
            value.show(trace);
        }
    }
}

impl<A: Show, B: Show> Show for (A, B) {
    fn show(&self, trace: &mut Trace) {
        self.0.show(trace);
        self.1.show(trace);
    }
}

impl<A: Show> Show for [A; 3] {
    fn show(&self, trace: &mut Trace) {
        for element in self.iter() {
            element.show(trace);
        }
    }
}
