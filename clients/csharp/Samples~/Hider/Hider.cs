// SPDX-License-Identifier: Apache-2.0

using Skulk;
using UnityEngine;

// Keeps its object out of a guard's sight. The level's x and y are the world's x and z.
public sealed class Hider : MonoBehaviour
{
    [Tooltip("Of skulkd --http.")]
    public string address = "127.0.0.1:7456";
    [Tooltip("What `skulk level get FILE --json` prints.")]
    public TextAsset level;
    public Transform guard;
    public float guardSpeed = 1.5f;
    public float speed = 3;
    public float radius = 0.3f;

    readonly TickObserver observer = new TickObserver { Id = "guard" };
    readonly Npc npc = new Npc { Id = "hider" };
    Match match;
    SkulkException shownError;

    void OnEnable()
    {
        observer.Pace = guardSpeed;
        observer.Cone = new Cone { FieldOfView = 90 };
        npc.Speed = speed;
        npc.Radius = radius;
        match = new Match(address, Message.FromJson<LevelDefinition>(level.text));
        match.WarmAsync(new WarmLevelRequest { Observers = { observer }, Npcs = { npc } });
    }

    void FixedUpdate()
    {
        double now = Time.fixedTimeAsDouble;
        Latest latest = match.Latest(now);
        if (latest.Error != null && latest.Error != shownError)
        {
            Debug.LogWarning(latest.Error.Message, this);
            shownError = latest.Error;
        }
        Point place = latest.Expired ? null : match.Position(npc.Id, now);
        if (place != null)
        {
            transform.position = new Vector3((float)place.X, transform.position.y, (float)place.Y);
        }

        npc.Position = InPlane(transform.position);
        observer.Position = InPlane(guard.position);
        observer.Heading = Mathf.Atan2(guard.forward.z, guard.forward.x) * Mathf.Rad2Deg;
        match.Send(new TickRequest
        {
            Time = now,
            StepSeconds = Time.fixedDeltaTime,
            Observers = { observer },
            Npcs = { npc },
        });
    }

    // This runs before scripts are reloaded too, so no connection outlives the game.
    void OnDisable() => match?.Dispose();

    static Point InPlane(Vector3 place) => new Point(place.x, place.z);
}
