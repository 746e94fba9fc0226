// SPDX-License-Identifier: Apache-2.0

#include "SkulkLedger.hpp"

#include "SkulkCall.hpp"

// Each gives a field's default if it is absent, as protobuf does.
namespace SkulkFields
{
using FList = TArray<TSharedPtr<FJsonValue>>;

static FList List(const TSharedPtr<FJsonObject>& Message, const TCHAR* Key)
{
	const FList* Items = nullptr;
	return Message->TryGetArrayField(Key, Items) ? *Items : FList();
}

static TSharedPtr<FJsonObject> Object(const TSharedPtr<FJsonObject>& Message, const TCHAR* Key)
{
	const TSharedPtr<FJsonObject>* Found = nullptr;
	if (Message->TryGetObjectField(Key, Found)) return *Found;
	return MakeShared<FJsonObject>();
}

static FString Text(const TSharedPtr<FJsonObject>& Message, const TCHAR* Key)
{
	FString Found;
	Message->TryGetStringField(Key, Found);
	return Found;
}

static double Number(const TSharedPtr<FJsonObject>& Message, const TCHAR* Key)
{
	double Found = 0;
	Message->TryGetNumberField(Key, Found);
	return Found;
}

static bool Flag(const TSharedPtr<FJsonObject>& Message, const TCHAR* Key)
{
	bool bFound = false;
	Message->TryGetBoolField(Key, bFound);
	return bFound;
}

static FVector2D Point(const TSharedPtr<FJsonObject>& Message, const TCHAR* Key)
{
	const TSharedPtr<FJsonObject> Found = Object(Message, Key);
	return FVector2D(Number(Found, TEXT("x")), Number(Found, TEXT("y")));
}

// -1 if none has that id.
static int32 IndexOf(const FList& Items, const FString& Id, const TCHAR* Key = TEXT("id"))
{
	return Items.IndexOfByPredicate([&](const TSharedPtr<FJsonValue>& Item)
	{
		return Text(Item->AsObject(), Key).Equals(Id, ESearchCase::CaseSensitive);
	});
}
} // namespace SkulkFields

// Of a switch's events up to the tick's time, only the last has any effect.
static SkulkFields::FList SkulkInEffect(SkulkFields::FList Events, double Now)
{
	using namespace SkulkFields;
	using FEvent = TSharedPtr<FJsonValue>;
	const auto TimeOf = [](const FEvent& Each) { return Number(Each->AsObject(), TEXT("time")); };
	const auto KeyOf = [](const FEvent& Each) { return Text(Each->AsObject(), TEXT("key")); };
	TMap<FString, FEvent> Last;
	for (const FEvent& Each : Events)
	{
		if (!(TimeOf(Each) <= Now)) continue;
		FEvent& Known = Last.FindOrAdd(KeyOf(Each));
		if (!Known.IsValid() || TimeOf(Known) <= TimeOf(Each)) Known = Each;
	}
	Events.RemoveAll([&](const FEvent& Each)
	{
		return TimeOf(Each) <= Now && Last[KeyOf(Each)] != Each;
	});
	return Events;
}

static void SkulkTakeOn(const TSharedPtr<FJsonObject>& Older, const TSharedPtr<FJsonObject>& Newer)
{
	using namespace SkulkFields;
	// The server's limit, which a long outage would otherwise pass.
	constexpr int32 MostEvidence = 256;
	if (!Older.IsValid()) return;
	FList Events = List(Older, TEXT("events"));
	Events.Append(List(Newer, TEXT("events")));
	Newer->SetArrayField(TEXT("events"), SkulkInEffect(Events, Number(Newer, TEXT("time"))));

	const TSharedPtr<FJsonObject> Earlier = Object(Older, TEXT("search"));
	const TSharedPtr<FJsonObject> Search = Object(Newer, TEXT("search"));
	FList Evidence = List(Earlier, TEXT("evidence"));
	const FList Before = List(Older, TEXT("targets")), After = List(Newer, TEXT("targets"));
	// The server would refuse evidence of a target who has since left the match.
	Evidence.RemoveAll([&](const TSharedPtr<FJsonValue>& Each)
	{
		const FString Id = Text(Each->AsObject(), TEXT("targetId"));
		return IndexOf(Before, Id) >= 0 && IndexOf(After, Id) < 0;
	});
	const FList Fresh = List(Search, TEXT("evidence"));
	const int32 Excess = Evidence.Num() + Fresh.Num() - MostEvidence;
	Evidence.RemoveAt(0, FMath::Clamp(Excess, 0, Evidence.Num()));
	Evidence.Append(Fresh);
	Search->SetArrayField(TEXT("evidence"), Evidence);
	if (Flag(Earlier, TEXT("withMaps"))) Search->SetBoolField(TEXT("withMaps"), true);
	Newer->SetObjectField(TEXT("search"), Search);
}

FSkulkLedger::FSkulkLedger(const FString& InMatchId, int32 InKeptTicks)
	: MatchId(InMatchId.IsEmpty() ? FGuid::NewGuid().ToString() : InMatchId), KeptTicks(InKeptTicks)
{
}

TSharedRef<FJsonObject> FSkulkLedger::Copy(const TSharedPtr<FJsonObject>& Message)
{
	TSharedPtr<FJsonObject> Twin = MakeShared<FJsonObject>();
	FJsonObject::Duplicate(Message, Twin);
	return Twin.ToSharedRef();
}

int64 FSkulkLedger::Add(const TSharedRef<FJsonObject>& Request)
{
	Request->SetNumberField(TEXT("tick"), static_cast<double>(++Count));
	SkulkTakeOn(Waiting.IsValid() ? Waiting : Refused, Request);
	Waiting = Request;
	Refused.Reset();
	return Count;
}

FString FSkulkLedger::Take(const FString& LevelId, bool bResumes)
{
	InFlight = Waiting;
	Waiting.Reset();
	InFlight->SetStringField(TEXT("levelId"), LevelId);
	InFlight->SetStringField(TEXT("matchId"), MatchId);
	InFlight->SetBoolField(TEXT("withToken"), true);
	InFlight->SetStringField(TEXT("token"), bResumes ? Token : FString());
	const FString Json = FSkulkCall::Print(InFlight.ToSharedRef());
	InFlight->RemoveField(TEXT("token"));
	return Json;
}

bool FSkulkLedger::Accept(const TSharedRef<FJsonObject>& Reply)
{
	const FString EarlierToken = Token;
	const FString LaterToken = SkulkFields::Text(Reply, TEXT("token"));
	if (!LaterToken.IsEmpty()) Token = LaterToken;
	if (SkulkFields::Flag(Reply, TEXT("closing")) || !InFlight.IsValid()) return false;
	Reply->RemoveField(TEXT("token"));
	Newest = FAnsweredTick{EarlierToken, Land(), Reply};
	Recent.Add(Newest);
	if (Recent.Num() > KeptTicks) Recent.RemoveAt(0);
	return true;
}

void FSkulkLedger::Retry()
{
	if (Waiting.IsValid()) SkulkTakeOn(InFlight, Waiting);
	else Waiting = InFlight;
	InFlight.Reset();
}

bool FSkulkLedger::Blame(bool bIsSilence)
{
	if (!InFlight.IsValid() || (bIsSilence ? ++Silences < 3 : ++Breaks < 2)) return false;
	Land();
	return true;
}

void FSkulkLedger::Refuse(const FString& Message)
{
	TSharedPtr<FJsonObject> Dropped = Land();
	if (!Dropped.IsValid()) Swap(Dropped, Waiting);
	if (!Dropped.IsValid()) return;
	if (Message.StartsWith(TEXT("events"))) Dropped->RemoveField(TEXT("events"));
	if (Message.StartsWith(TEXT("search.evidence")))
	{
		SkulkFields::Object(Dropped, TEXT("search"))->RemoveField(TEXT("evidence"));
	}
	if (Waiting.IsValid()) SkulkTakeOn(Dropped, Waiting);
	else Refused = Dropped;
}

TOptional<FVector2D> FSkulkLedger::Position(const FString& Id, double Time) const
{
	using namespace SkulkFields;
	if (!Newest.Response.IsValid()) return {};
	Time = FMath::Min(Time, Number(Newest.Response, TEXT("validUntil")));
	const bool bIsNpc = IndexOf(List(Newest.Request, TEXT("npcs")), Id) >= 0;
	const FList Agents = List(Newest.Request, bIsNpc ? TEXT("npcs") : TEXT("observers"));
	const FList Moves = List(Newest.Response, bIsNpc ? TEXT("moves") : TEXT("seekers"));
	const int32 Agent = IndexOf(Agents, Id);
	const int32 Index = IndexOf(Moves, Id, bIsNpc ? TEXT("id") : TEXT("observerId"));
	if (Agent < 0 || Index < 0 || !Moves[Index]->AsObject()->HasField(TEXT("position"))) return {};
	const TSharedPtr<FJsonObject> Move = Moves[Index]->AsObject();
	const FList Waypoints = List(Move, TEXT("waypoints"));
	FVector2D Here = Move->HasField(TEXT("nudgedTo"))
		? Point(Move, TEXT("nudgedTo"))
		: Point(Agents[Agent]->AsObject(), TEXT("position"));
	double Leaves = Number(Newest.Request, TEXT("time"));
	for (const TSharedPtr<FJsonValue>& Waypoint : Waypoints)
	{
		const FVector2D There = Point(Waypoint->AsObject(), TEXT("position"));
		const double Arrives = Number(Waypoint->AsObject(), TEXT("time"));
		if (Time <= Leaves) break;
		if (Time < Arrives) return Here + (There - Here) * ((Time - Leaves) / (Arrives - Leaves));
		Here = There;
		Leaves = Arrives;
	}
	return Here;
}

TArray<TSharedPtr<FJsonValue>> FSkulkLedger::Recorded() const
{
	TArray<TSharedPtr<FJsonValue>> Ticks;
	for (const FAnsweredTick& Each : Recent)
	{
		const TSharedRef<FJsonObject> Request = Copy(Each.Request);
		if (Ticks.Num() == 0) Request->SetStringField(TEXT("token"), Each.EarlierToken);
		const TSharedRef<FJsonObject> Entry = MakeShared<FJsonObject>();
		Entry->SetObjectField(TEXT("request"), Request);
		Entry->SetObjectField(TEXT("response"), Each.Response);
		Ticks.Add(MakeShared<FJsonValueObject>(Entry));
	}
	return Ticks;
}

TSharedPtr<FJsonObject> FSkulkLedger::Land()
{
	const TSharedPtr<FJsonObject> Landed = InFlight;
	InFlight.Reset();
	Breaks = Silences = 0;
	return Landed;
}
