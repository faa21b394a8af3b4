- id: keycloak/group-not-defined
  outcome: breaks
  summary: A user of a KeycloakRealmImport is in a group that the realm does not define.
  why: The import makes a new realm, and stops at the first group that it cannot find.
  help: add it to the realm's `groups`
  source: https://www.keycloak.org/operator/realm-import
  kinds: [KeycloakRealmImport.k8s.keycloak.org]
  at: ["spec.realm.users[*].groups[*]"]
  unless: { self: "*${*" }
  let:
    top: self.split('/').filter(part, part != '')
  assert: size(top) == 0 || object.spec.realm.?groups.orValue([]).exists(group, group.?name.orValue('') in [top[0], self])
  message: the realm has no group `{top[0]}`
  effect: the import fails
