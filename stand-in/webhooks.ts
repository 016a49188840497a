import { createHmac } from "node:crypto";
import type { WebhookEvent } from "./events.ts";
import { nextId } from "./records.ts";

const TIMEOUT_MS = 10_000;

export interface Delivery {
  readonly id: number;
  readonly event: WebhookEvent;
  readonly at: Date;
  readonly milliseconds: number;
  /** 0 if nothing answered. */
  readonly status: number;
}

/** Signs and sends events, and keeps the record that an App can ask for. Nothing is resent by itself. */
export class Webhooks {
  readonly secret = "stand-in-secret";
  readonly deliveries: Delivery[] = [];
  /** Where the App listens. */
  url = "";

  async deliver(event: WebhookEvent, { url = this.url, secret = this.secret } = {}): Promise<Delivery> {
    const at = new Date();
    const status = await fetch(url, {
      method: "POST",
      body: event.body,
      signal: AbortSignal.timeout(TIMEOUT_MS),
      headers: {
        "content-type": "application/json",
        "x-github-event": event.name,
        "x-github-delivery": event.guid,
        "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(event.body).digest("hex")}`,
      },
    })
      .then(async (response) => {
        await response.arrayBuffer();
        return response.status;
      })
      .catch(() => 0);
    const delivery = { id: nextId(), event, at, status, milliseconds: Date.now() - at.getTime() };
    this.deliveries.push(delivery);
    return delivery;
  }

  /** Newest first, as `GET /app/hook/deliveries` gives them. */
  asJson(): object[] {
    return this.deliveries.toReversed().map((delivery) => {
      const { id, event, at, status, milliseconds } = delivery;
      return {
        id,
        guid: event.guid,
        delivered_at: at.toISOString(),
        redelivery: this.deliveries.find((other) => other.event === event) !== delivery,
        duration: milliseconds / 1000,
        status: status >= 200 && status < 300 ? "OK" : "failed",
        status_code: status,
        event: event.name,
        action: event.action,
        installation_id: event.repository.installation.id,
        repository_id: event.repository.id,
      };
    });
  }
}
