//! Boxes around what is posed, without visiting its vertices again.

use glam::{Mat4, Vec3, Vec4};

#[derive(Clone, Copy)]
pub struct Corners {
    pub least: Vec3,
    pub most: Vec3,
}

/// Those of one primitive.
pub struct PartBounds {
    whole: Corners,
    /// For each joint up to the last that counts, of the vertices that it moves.
    by_joint: Vec<Corners>,
    /// Of the vertices that no joint moves.
    unmoved: Corners,
    /// Of each morph target's offsets.
    by_target: Vec<Corners>,
}

impl Corners {
    pub const EMPTY: Self = Self { least: Vec3::INFINITY, most: Vec3::NEG_INFINITY };

    fn around(points: &[Vec3]) -> Self {
        points.iter().fold(Self::EMPTY, |so_far, &point| so_far.and(Self { least: point, most: point }))
    }

    pub fn and(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    pub fn is_empty(self) -> bool {
        self.least.x > self.most.x
    }

    pub fn moved(self, transform: Mat4) -> Self {
        let corner =
            |bits: u32| Vec3::select([1, 2, 4].map(|bit| bits & bit > 0).into(), self.most, self.least);
        match self.is_empty() {
            true => self,
            false => Self::around(
                &[0, 1, 2, 3, 4, 5, 6, 7].map(|bits| (transform * corner(bits).extend(1.0)).truncate()),
            ),
        }
    }
}

impl PartBounds {
    pub fn new<'a>(
        positions: &[Vec3],
        influences: impl Iterator<Item = (&'a [u16; 4], &'a Vec4)>,
        targets: impl Iterator<Item = &'a [Vec3]>,
    ) -> Self {
        let (mut by_joint, mut unmoved) = (Vec::new(), Corners::EMPTY);
        for (&position, (joints, weights)) in positions.iter().zip(influences) {
            let point = Corners::around(&[position]);
            for joint in (0..4).filter(|&lane| weights[lane] > 0.0).map(|lane| usize::from(joints[lane])) {
                by_joint.resize(by_joint.len().max(joint + 1), Corners::EMPTY);
                by_joint[joint] = by_joint[joint].and(point);
            }
            if *weights == Vec4::ZERO {
                unmoved = unmoved.and(point);
            }
        }
        Self {
            whole: Corners::around(positions),
            by_joint,
            unmoved,
            by_target: targets.map(Corners::around).collect(),
        }
    }

    pub fn joint_count(&self) -> usize {
        self.by_joint.len()
    }

    /// A skinned vertex lies between the places that its joints would give it, so it is inside this.
    pub fn posed(&self, joints: &[Mat4], weights: &[f32]) -> Corners {
        let morphed = |rest: Corners| {
            self.by_target.iter().zip(weights).fold(rest, |so_far, (offsets, &weight)| {
                let (one, other) = (offsets.least * weight, offsets.most * weight);
                Corners { least: so_far.least + one.min(other), most: so_far.most + one.max(other) }
            })
        };
        if joints.is_empty() {
            return morphed(self.whole);
        }
        let each = self.by_joint.iter().zip(joints).map(|(&rest, &joint)| morphed(rest).moved(joint));
        each.fold(morphed(self.unmoved), Corners::and)
    }
}
