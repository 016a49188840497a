policy: upsert-only
txtOwnerId: ${owner}
domainFilters: ${jsonencode(domains)}
