//! The operations that mix the components of vectors and matrices.

use super::Compiler;
use crate::cpu::registers::{Reg, Regs};
use crate::graph::Type;

/// The rows of a matrix. A vector is one row.
pub(super) fn rows(matrix: &[Reg], ty: Type) -> Vec<Regs> {
    let height = ty.part(0).words();
    (0..height).map(|row| matrix[row..].iter().step_by(height).copied().collect()).collect()
}

impl Compiler {
    pub(super) fn dot(&mut self, a: &[Reg], b: &[Reg]) -> Reg {
        let first = match (a, b) {
            (&[a], &[b]) => return self.map([a, b], |[a, b]: [f32; 2]| a * b),
            _ => self.map([a[0], b[0], a[1], b[1]], |[a, b, c, d]: [f32; 4]| a * b + c * d),
        };
        let add = |[sum, a, b]: [f32; 3]| sum + a * b;
        a.iter().zip(b).skip(2).fold(first, |sum, (&a, &b)| self.map([sum, a, b], add))
    }

    pub(super) fn length(&mut self, vector: &[Reg]) -> Reg {
        match *vector {
            [x] => self.map([x], |[x]: [f32; 1]| x.abs()),
            [x, y] => self.map([x, y], |[x, y]: [f32; 2]| (x * x + y * y).sqrt()),
            [x, y, z] => self.map([x, y, z], |[x, y, z]: [f32; 3]| (x * x + y * y + z * z).sqrt()),
            _ => {
                let square = self.dot(vector, vector);
                self.map([square], |[square]: [f32; 1]| square.sqrt())
            }
        }
    }

    /// `a * b - c * d`.
    fn difference_of_products(&mut self, operands: [Reg; 4]) -> Reg {
        self.map(operands, |[a, b, c, d]: [f32; 4]| a * b - c * d)
    }

    pub(super) fn cross(&mut self, a: &[Reg], b: &[Reg]) -> Regs {
        [(1, 2), (2, 0), (0, 1)].map(|(i, j)| self.difference_of_products([a[i], b[j], a[j], b[i]])).into()
    }

    pub(super) fn reflect(&mut self, incident: &Regs, normal: &Regs) -> Regs {
        let operands = [incident.clone(), normal.clone(), [self.dot(incident, normal)].into()];
        self.each(&operands, |[incident, normal, cosine]: [f32; 3]| incident - 2.0 * cosine * normal)
    }

    pub(super) fn refract(&mut self, incident: &Regs, normal: &Regs, eta: Reg) -> Regs {
        let operands = [incident.clone(), normal.clone(), [self.dot(incident, normal)].into(), [eta].into()];
        self.each(&operands, |[incident, normal, cosine, eta]: [f32; 4]| {
            let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
            if k < 0.0 { 0.0 } else { eta * incident - (eta * cosine + k.sqrt()) * normal }
        })
    }

    /// `None` if the product is taken component by component.
    pub(super) fn matrix_product(&mut self, x: &[Regs], types: &[Type]) -> Option<Regs> {
        let has = |test: fn(&Type) -> bool| types.iter().any(test);
        if !has(|ty| matches!(ty, Type::Matrix { .. })) || has(|ty| matches!(ty, Type::Scalar(_))) {
            return None;
        }
        let rows = rows(&x[0], types[0]);
        let columns = x[1].chunks(rows[0].len());
        let pairs = columns.flat_map(|column| rows.iter().map(move |row| (row, column)));
        Some(pairs.map(|(row, column)| self.dot(row, column)).collect())
    }

    /// By expansion along the first column.
    pub(super) fn determinant(&mut self, matrix: &[Reg]) -> Reg {
        if let [a, b, c, d] = *matrix {
            return self.difference_of_products([a, d, b, c]);
        }
        let size = matrix.len().isqrt();
        (0..size).fold(self.constant(0.0_f32), |sum, row| {
            let minor: Vec<_> = (size..matrix.len()).filter(|k| k % size != row).map(|k| matrix[k]).collect();
            let operands = [sum, matrix[row], self.determinant(&minor)];
            let sign = if row % 2 == 0 { 1.0 } else { -1.0 };
            self.map(operands, move |[sum, entry, minor]: [f32; 3]| sum + sign * entry * minor)
        })
    }
}
