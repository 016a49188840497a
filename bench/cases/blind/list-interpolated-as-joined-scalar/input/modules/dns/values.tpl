policy: upsert-only
txtOwnerId: ${owner}
domainFilters: ${join(",", domains)}
