//! A cluster and its members.

use serde::Serialize;

use super::ItemJson;
use crate::present::wording;
use crate::{Cluster, Item, Member, Presence, Preview, Relation};

#[derive(Serialize)]
pub struct ClusterJson<'a> {
    id: String,
    size: u64,
    density: f32,
    keep: String,
    reason: String,
    gain_bytes: u64,
    earliest: Option<String>,
    earliest_date: Option<String>,
    sites: Vec<String>,
    items: Vec<MemberJson<'a>>,
}

#[derive(Serialize)]
struct MemberJson<'a> {
    #[serde(flatten)]
    item: ItemJson<'a>,
    relation: Relation,
    role: &'static str,
    remarks: Vec<String>,
    presence: Presence,
    chosen: bool,
    retired: bool,
    protected: bool,
    link: bool,
    selected: bool,
    gain_bytes: u64,
}

impl<'a> From<&'a Cluster> for ClusterJson<'a> {
    fn from(cluster: &'a Cluster) -> ClusterJson<'a> {
        ClusterJson::showing(cluster, &cluster.members)
    }
}

impl<'a> From<&'a Preview> for ClusterJson<'a> {
    fn from(preview: &'a Preview) -> ClusterJson<'a> {
        let (earliest, earliest_date) = name_and_date(preview.earliest.as_ref());
        let Preview { size, gain_bytes, .. } = *preview;
        let sites = preview.sites.clone();
        ClusterJson { size, gain_bytes, earliest, earliest_date, sites, ..(&preview.cluster).into() }
    }
}

impl<'a> ClusterJson<'a> {
    /// With only these of its members. The totals are still those of all.
    pub fn showing(cluster: &'a Cluster, members: impl IntoIterator<Item = &'a Member>) -> ClusterJson<'a> {
        let items = members.into_iter().map(|member| MemberJson {
            item: (&member.item).into(),
            relation: member.relation,
            role: wording::role(member, cluster.keep()),
            remarks: wording::remarks(member).collect(),
            presence: member.presence,
            chosen: member.is_chosen,
            retired: member.is_retired,
            protected: member.is_protected,
            link: member.is_link,
            selected: member.is_selected,
            gain_bytes: member.gain_bytes,
        });
        let (earliest, earliest_date) = name_and_date(cluster.earliest().map(|member| &member.item));
        ClusterJson {
            id: cluster.id.to_string(),
            size: cluster.members.len() as u64,
            density: cluster.density,
            keep: cluster.keep().item.name.to_string(),
            reason: cluster.reason.to_string(),
            gain_bytes: cluster.gain_bytes(),
            earliest,
            earliest_date,
            sites: cluster.sites(),
            items: items.collect(),
        }
    }
}

fn name_and_date(item: Option<&Item>) -> (Option<String>, Option<String>) {
    let date = item.and_then(|item| item.provenance().date);
    (item.map(|item| item.name.to_string()), date.map(|date| date.to_string()))
}
