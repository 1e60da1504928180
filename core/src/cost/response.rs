//! Responses, and their probability when an output's net input is normal.

use super::error::{CostError, invalid};
use std::f64::consts::SQRT_2;

/// The side of its threshold on which an output counts as a response.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// At or above it.
    AtLeast,
    /// Strictly below it.
    Below,
}

impl Direction {
    /// Its key in a model file.
    pub fn key(self) -> &'static str {
        match self {
            Direction::AtLeast => "at_least",
            Direction::Below => "below",
        }
    }

    /// The way in which the net input must move.
    pub(super) fn sign(self) -> f64 {
        match self {
            Direction::AtLeast => 1.0,
            Direction::Below => -1.0,
        }
    }
}

/// The event that a logistic output lies on one side of a threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Response {
    /// The output, from 0.
    pub output: usize,
    /// The side.
    pub direction: Direction,
    /// An activity strictly between 0 and 1.
    pub threshold: f64,
}

impl Response {
    /// The event O ≥ `threshold`.
    pub fn at_least(output: usize, threshold: f64) -> Response {
        let direction = Direction::AtLeast;
        Response {
            output,
            direction,
            threshold,
        }
    }

    /// The event O < `threshold`.
    pub fn below(output: usize, threshold: f64) -> Response {
        let direction = Direction::Below;
        Response {
            output,
            direction,
            threshold,
        }
    }

    /// Its probability when the output's net input has this mean and standard deviation.
    /// Small probabilities keep their relative accuracy.
    pub fn probability(&self, mean: f64, deviation: f64) -> f64 {
        if deviation == 0.0 {
            let above = mean >= self.net_threshold();
            return f64::from(above == (self.direction == Direction::AtLeast));
        }
        let shortfall = self.direction.sign() * (self.net_threshold() - mean);
        0.5 * libm::erfc(shortfall / deviation / SQRT_2)
    }

    /// The net input at which the output equals the threshold.
    pub(super) fn net_threshold(&self) -> f64 {
        (self.threshold / (1.0 - self.threshold)).ln()
    }

    /// Checks the response of the target at `index`.
    pub(super) fn check(&self, index: usize, outputs: usize) -> Result<(), CostError> {
        let Response {
            output,
            direction,
            threshold,
        } = *self;
        if output >= outputs {
            let problem = format!("is {output}, but the outputs are 0 to {}", outputs - 1);
            return Err(invalid(format!("target[{index}].output"), problem));
        }
        if threshold > 0.0 && threshold < 1.0 {
            return Ok(());
        }
        let problem = format!("is {threshold}, but a threshold must lie strictly between 0 and 1");
        Err(invalid(
            format!("target[{index}].{}", direction.key()),
            problem,
        ))
    }
}

/// A response that must occur with at least some probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// The response.
    pub response: Response,
    /// At least ½, and below 1.
    pub probability: f64,
}

impl Target {
    /// The standard deviations by which the mean net input must clear the threshold.
    pub(super) fn deviations(&self) -> f64 {
        // The library's inverse is good to about ten digits, and one Newton step mends the rest.
        let miss = 1.0 - self.probability;
        let guess = statrs::function::erf::erfc_inv(2.0 * miss);
        let slope = std::f64::consts::FRAC_2_SQRT_PI * (-guess * guess).exp();
        SQRT_2 * (guess + (libm::erfc(guess) - 2.0 * miss) / slope)
    }

    /// Checks that some control meets all of `targets`, which are given with their place in the file.
    ///
    /// Zero gains and a bias give an output any constant value, so only targets that leave an output
    /// no value can contradict each other.
    pub(super) fn check_all(targets: &[(usize, Target)], outputs: usize) -> Result<(), CostError> {
        let mut floors: Vec<Option<(usize, f64)>> = vec![None; outputs];
        for &(
            index,
            Target {
                response,
                probability,
            },
        ) in targets
        {
            response.check(index, outputs)?;
            if !(0.5..1.0).contains(&probability) {
                let why = if probability < 0.5 {
                    "must be at least 0.5: below that the problem is not convex"
                } else {
                    "must be below 1: try 0.999999"
                };
                let problem = format!("is {probability}, but {why}");
                return Err(invalid(format!("target[{index}].probability"), problem));
            }
            let floor = &mut floors[response.output];
            if response.direction == Direction::AtLeast
                && floor.is_none_or(|(_, highest)| response.threshold > highest)
            {
                *floor = Some((index, response.threshold));
            }
        }
        for (index, Target { response, .. }) in targets {
            if let Some((other, floor)) = floors[response.output]
                && response.direction == Direction::Below
                && response.threshold <= floor
            {
                let Response {
                    output, threshold, ..
                } = response;
                let problem = format!(
                    "contradicts `target[{other}]`: output {output} cannot be both below {threshold} and at least {floor}"
                );
                return Err(invalid(format!("target[{index}]"), problem));
            }
        }
        Ok(())
    }
}
