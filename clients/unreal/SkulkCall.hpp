// SPDX-License-Identifier: Apache-2.0

#pragma once

#include "CoreMinimal.h"
#include "Dom/JsonObject.h"
#include "Interfaces/IHttpRequest.h"

class IWebSocket;

struct FSkulkError
{
	// The name of a gRPC status, such as "NOT_FOUND".
	FString Code;
	FString Message;

	// Whether the same request may succeed later.
	bool MayPass() const;
	// The code is also that of a request past a limit. The API promises how the message ends.
	bool IsOverload() const;
};

struct FSkulkOptions
{
	// Of skulkd --http: HOST:PORT, or https://HOST:PORT.
	FString Address = TEXT("127.0.0.1:7456");
	// The bearer token, for a server that asks for one.
	FString Token;
	// How many recent ticks to keep for Save.
	int32 KeptTicks = 300;
	// A server that owes an answer for so long counts as lost.
	double SilenceSeconds = 10;
	// For the server's logs. Random unless given.
	FString MatchId;
};

// One RPC, from connecting to its end. Destroying it abandons it.
class FSkulkCall
{
public:
	// A stream, for a method such as "MatchService/StreamTicks".
	FSkulkCall(const FSkulkOptions& Options, const FString& Method);
	// A lone request.
	FSkulkCall(const FSkulkOptions& Options, const FString& Method, const FString& Json);
	~FSkulkCall();
	UE_NONCOPYABLE(FSkulkCall);

	static FString Print(const TSharedRef<FJsonObject>& Message);
	// Null unless it is an object.
	static TSharedPtr<FJsonObject> Parse(const FString& Json);

	void Send(const FString& Json, double AllowedSeconds);
	// Returns the next reply, if one has come. Otherwise it may set Error.
	TSharedPtr<FJsonObject> Poll();
	bool IsOpen() const { return Inbox->bHasOpened && !Error.IsSet(); }

	// Why it ended.
	TOptional<FSkulkError> Error;
	// It had opened, and was cut without a word from the server.
	bool bIsBroken = false;
	// It was given up, for the server took too long.
	bool bFellSilent = false;

private:
	// The delegates write only here, so one that fires late does no harm.
	struct FInbox
	{
		TArray<FString> Frames;
		bool bHasOpened = false;
		int32 CloseCode = 0;
		TOptional<FString> Ending;
	};

	void Lose(const FString& Cause);

	TSharedRef<FInbox> Inbox = MakeShared<FInbox>();
	TSharedPtr<IWebSocket> Socket;
	FHttpRequestPtr Request;
	double Patience;
	double Deadline;
	bool bOwesAnswer = false;
};
