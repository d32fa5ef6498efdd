//! A cluster and its members.

use serde::Serialize;

use super::{ItemJson, presence};
use crate::present::wording;
use crate::{Cluster, Relation};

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
    presence: &'static str,
    protected: bool,
    link: bool,
    selected: bool,
    gain_bytes: u64,
}

impl<'a> ClusterJson<'a> {
    pub fn new(cluster: &'a Cluster, max_members: usize) -> ClusterJson<'a> {
        let items = cluster.members.iter().take(max_members).map(|member| MemberJson {
            item: (&member.item).into(),
            relation: member.relation,
            role: wording::role(member, cluster.keep()),
            remarks: wording::remarks(member).collect(),
            presence: presence(member.presence),
            protected: member.is_protected,
            link: member.is_link,
            selected: member.is_selected,
            gain_bytes: member.gain_bytes,
        });
        let earliest = cluster.earliest().map(|member| &member.item);
        ClusterJson {
            id: cluster.id.to_string(),
            size: cluster.members.len() as u64,
            density: cluster.density,
            keep: cluster.keep().item.name.to_string(),
            reason: cluster.reason.to_string(),
            gain_bytes: cluster.gain_bytes(),
            earliest: earliest.map(|item| item.name.to_string()),
            earliest_date: earliest.and_then(|item| item.provenance().date).map(|date| date.to_string()),
            sites: cluster.sites(),
            items: items.collect(),
        }
    }
}
