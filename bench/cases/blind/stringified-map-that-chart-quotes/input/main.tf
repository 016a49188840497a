module "events" {
  source = "./modules/events"

  env = { LOG_FORMAT = "json", BATCH_SIZE = 2000000, DEBUG = false, API_VERSION = "1.10" }
}
