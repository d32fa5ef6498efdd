//! Which measures have a use for which settings.

use super::Measure::{self, *};
use super::{Kernel, MeasureError, Method, Normalize};

const TESTS: &[Measure] = &[Mmd, FriedmanRafsky, HenzePenrose, WaldWolfowitz, CrossMatch];
const WITH_EPSILON: &[Measure] = &[Ed, Edr, Lcss, Ivs, Vvs, Signature, RankedSignature];
/// These have no use for a metric.
const BY_AXES: &[Measure] = &[Covariance, WaldWolfowitz, Bcs, Eros];

impl Method {
    /// Fails if the settings that some methods share have one that none of them uses, which is most likely a
    /// mistake of whoever typed it.
    ///
    /// ```
    /// use simdb::{Measure, Method};
    ///
    /// let methods = [Measure::Chamfer, Measure::Dtw].map(|measure| Method::new(measure).band(3));
    /// assert!(Method::check_settings(&methods).is_ok());
    /// assert!(Method::check_settings(&methods[..1]).is_err());
    /// ```
    pub fn check_settings(methods: &[Method]) -> Result<(), MeasureError> {
        let Some(method) = methods.first() else { return Ok(()) };
        let unused = |setting, reason| Err(MeasureError::Unused { setting, reason });
        let is_among =
            |method: &Method, measures: &[Measure]| method.measure().is_some_and(|it| measures.contains(&it));
        let special = [
            ("kernel", method.kernel.is_some(), &[Mmd][..]),
            ("width", method.width.is_some(), &[Mmd]),
            ("unbiased", method.is_unbiased, &[Mmd]),
            ("permutations", method.permutations.is_some(), TESTS),
            ("epsilon", method.epsilon.is_some(), WITH_EPSILON),
            ("band", method.band.is_some(), &[Dtw]),
        ];
        for (setting, is_given, users) in special {
            if is_given && !methods.iter().any(|method| is_among(method, users)) {
                let users = Vec::from_iter(users.iter().map(|measure| measure.name())).join(", ");
                return unused(setting, format!("is only for the measure {users}"));
            }
        }
        let general = [
            ("metric", method.metric.is_some(), BY_AXES),
            ("normalize", method.normalize != Normalize::None, &[Copy]),
            ("sample", method.sampling.is_some(), &[Copy]),
        ];
        for (setting, is_given, others) in general {
            if let Some(measure) = method.measure()
                && is_given
                && methods.iter().all(|method| is_among(method, others))
            {
                return unused(setting, format!("is of no use to the measure {measure}"));
            }
        }
        if method.width.is_some() && method.kernel == Some(Kernel::Poly) {
            return unused("width", "is of no use to the kernel poly".into());
        }
        method.check()
    }
}
