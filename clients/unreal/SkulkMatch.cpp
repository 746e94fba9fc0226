// SPDX-License-Identifier: Apache-2.0

#include "SkulkMatch.hpp"

#include "HAL/PlatformTime.h"
#include "Misc/FileHelper.h"

bool FSkulkMatch::FErrand::IsDue() const
{
	return !Call.IsValid() && FPlatformTime::Seconds() >= NextTry;
}

FSkulkError FSkulkMatch::FErrand::End()
{
	const FSkulkError Cause = Call->Error.GetValue();
	Call.Reset();
	NextTry = FPlatformTime::Seconds() + Wait * FMath::FRandRange(0.5f, 1.0f);
	Wait = FMath::Clamp(2 * Wait, 0.05, 2.0);
	return Cause;
}

FSkulkMatch::FSkulkMatch(const FSkulkOptions& InOptions, const FString& InLevelId)
	: Options(InOptions)
	, Ledger(InOptions.MatchId, InOptions.KeptTicks)
	, LevelId(InLevelId)
	, SubmitSeconds(InOptions.SilenceSeconds)
{
}

FSkulkMatch::FSkulkMatch(
	const FSkulkOptions& InOptions, const TSharedRef<FJsonObject>& InDefinition)
	: FSkulkMatch(InOptions, FString())
{
	Definition = FSkulkLedger::Copy(InDefinition);
	bLacksLevel = true;
}

int64 FSkulkMatch::Send(const TSharedRef<FJsonObject>& Request)
{
	const int64 Number = Ledger.Add(FSkulkLedger::Copy(Request));
	bWasRefused = false;
	PollTicks();
	return Number;
}

FSkulkLatest FSkulkMatch::Latest(double Time)
{
	PollTicks();
	const TSharedPtr<FJsonObject> Answer = Ledger.Newest.Response;
	const bool bExpired = Answer.IsValid() && Time > Answer->GetNumberField(TEXT("validUntil"));
	return FSkulkLatest{Answer, bExpired, Error, Ticks.Call.IsValid() && Ticks.Call->IsOpen()};
}

TOptional<FVector2D> FSkulkMatch::Position(const FString& Id, double Time) const
{
	return Ledger.Position(Id, Time);
}

void FSkulkMatch::Warm(const TSharedRef<FJsonObject>& Sample)
{
	Samples.Add(FSkulkLedger::Copy(Sample));
	bWasRefused = false;
}

bool FSkulkMatch::Save(const FString& Path) const
{
	const TSharedRef<FJsonObject> Recording = MakeShared<FJsonObject>();
	Recording->SetNumberField(TEXT("version"), 1);
	Recording->SetStringField(TEXT("levelId"), LevelId);
	if (Definition.IsValid()) Recording->SetObjectField(TEXT("definition"), Definition);
	Recording->SetArrayField(TEXT("ticks"), Ledger.Recorded());
	return FFileHelper::SaveStringToFile(
		FSkulkCall::Print(Recording), *Path, FFileHelper::EEncodingOptions::ForceUTF8WithoutBOM);
}

bool FSkulkMatch::Tick(float /*DeltaTime*/)
{
	PollSubmission();
	PollWarming();
	PollTicks();
	return true;
}

void FSkulkMatch::PollSubmission()
{
	if (bLacksLevel && !bWasRefused && Submission.IsDue())
	{
		const TSharedRef<FJsonObject> Request = MakeShared<FJsonObject>();
		Request->SetObjectField(TEXT("definition"), Definition);
		FSkulkOptions Patient = Options;
		Patient.SilenceSeconds = SubmitSeconds;
		Submission.Call = MakeUnique<FSkulkCall>(
			Patient, TEXT("LevelService/SubmitLevel"), FSkulkCall::Print(Request));
	}
	if (!Submission.Call.IsValid()) return;
	if (const TSharedPtr<FJsonObject> Reply = Submission.Call->Poll(); Reply.IsValid())
	{
		LevelId = Reply->GetObjectField(TEXT("level"))->GetStringField(TEXT("id"));
		bLacksLevel = false;
		Submission = FErrand();
	}
	else if (Submission.Call->Error.IsSet())
	{
		SubmitSeconds = FMath::Min(2 * SubmitSeconds, 64 * Options.SilenceSeconds);
		const FSkulkError Cause = Submission.End();
		if (!Cause.MayPass())
		{
			// No warming can succeed without the level.
			Warming = FErrand();
			Samples.Reset();
		}
		// If the stream is still open, it will find out for itself.
		if (!Ticks.Call.IsValid()) Settle(Cause);
	}
}

void FSkulkMatch::PollWarming()
{
	if (Samples.Num() > 0 && !bLacksLevel && Warming.IsDue())
	{
		Samples[0]->SetStringField(TEXT("levelId"), LevelId);
		Warming.Call = MakeUnique<FSkulkCall>(
			Options, TEXT("MatchService/WarmLevel"), FSkulkCall::Print(Samples[0]));
	}
	if (!Warming.Call.IsValid()) return;
	if (!Warming.Call->Poll().IsValid())
	{
		if (!Warming.Call->Error.IsSet()) return;
		const FSkulkError Cause = Warming.End();
		if (NoteMissingLevel(Cause) || Cause.MayPass()) return;
		Error = Cause;
	}
	Warming = FErrand();
	Samples.RemoveAt(0);
}

void FSkulkMatch::PollTicks()
{
	if (!bLacksLevel && !bWasRefused && Ticks.IsDue())
	{
		Ticks.Call = MakeUnique<FSkulkCall>(Options, TEXT("MatchService/StreamTicks"));
		bIsFirstTick = true;
		bWasToldOfClosing = false;
	}
	while (Ticks.Call.IsValid())
	{
		const TSharedPtr<FJsonObject> Reply = Ticks.Call->Poll();
		if (!Reply.IsValid()) break;
		bWasToldOfClosing = !Ledger.Accept(Reply.ToSharedRef());
		if (bWasToldOfClosing) continue;
		Error.Reset();
		Ticks.Wait = 0;
	}
	if (!Ticks.Call.IsValid()) return;
	if (Ticks.Call->Error.IsSet())
	{
		EndStream();
	}
	else if (Ticks.Call->IsOpen() && Ledger.CanSend() && !bWasToldOfClosing)
	{
		const double Allowed = Ledger.AllowedSeconds(Options.SilenceSeconds);
		Ticks.Call->Send(Ledger.Take(LevelId, bIsFirstTick), Allowed);
		bIsFirstTick = false;
	}
}

void FSkulkMatch::EndStream()
{
	const bool bIsSilence = Ticks.Call->bFellSilent;
	const bool bIsDropped = Ticks.Call->bIsBroken && !bWasToldOfClosing && Ledger.Blame(bIsSilence);
	FSkulkError Cause = Ticks.End();
	if (bIsDropped)
	{
		Cause.Message = FString::Printf(TEXT("a tick %s, and is dropped: %s"),
			bIsSilence ? TEXT("went unanswered three times") : TEXT("ended two connections"),
			*Cause.Message);
	}
	if (NoteMissingLevel(Cause)) Ledger.Retry();
	else Settle(Cause);
}

void FSkulkMatch::Settle(const FSkulkError& Cause)
{
	// A stream that is shed for its age is no fault.
	if (!Cause.Message.StartsWith(TEXT("the stream has reached its age"))) Error = Cause;
	if (Cause.MayPass()) Ledger.Retry();
	else Ledger.Refuse(Cause.Message);
	bWasRefused = !Cause.MayPass() && !Ledger.CanSend();
}

bool FSkulkMatch::NoteMissingLevel(const FSkulkError& Cause)
{
	const bool bHasGone = Definition.IsValid() && Cause.Code == TEXT("NOT_FOUND")
		&& Cause.Message.StartsWith(TEXT("level_id:"));
	bLacksLevel |= bHasGone;
	return bHasGone;
}
