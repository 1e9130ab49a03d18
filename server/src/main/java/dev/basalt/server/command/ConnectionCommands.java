package dev.basalt.server.command;

import static dev.basalt.server.command.Command.Kind.CONNECTION;
import static dev.basalt.server.command.Command.Kind.GREETING;
import static dev.basalt.server.command.Command.Kind.SCAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.basalt.model.Limits;
import dev.basalt.server.resp.ErrorReply;
import dev.basalt.server.resp.Integers;
import dev.basalt.server.resp.Reply;
import java.util.Arrays;
import java.util.stream.Collectors;

/** What client libraries send by themselves. */
final class ConnectionCommands {
    private static final byte[] DEFAULT_USER = "default".getBytes(US_ASCII);
    private static final String CLIENT_NAMES = "Client names";

    private ConnectionCommands() {}

    static void define(Commands.Group group) {
        group.add(
                GREETING,
                "hello [version [AUTH user password] [SETNAME name]]",
                "Chooses the protocol's version.",
                ConnectionCommands::hello);
        group.add(GREETING, "auth [user] password", "Gives the password.", ConnectionCommands::auth);
        group.add(GREETING, "quit [ignored ...]", "Closes the connection.", call -> {
            call.client.quit = true;
            call.reply.ok();
        });
        group.add(CONNECTION, "ping [message]", "Answers.", ConnectionCommands::ping);
        group.add(CONNECTION, "echo message", "Answers with the message.", call -> call.reply.bulk(call.word(1)));
        group.add(CONNECTION, "select index", "Chooses a database, from 0 to 15.", call -> {
            call.client.database = call.database(1);
            call.reply.ok();
        });
        defineClient(group);
    }

    private static void defineClient(Commands.Group group) {
        group.addContainer("client", "Names and describes connections.");
        group.add(
                CONNECTION,
                "client|id",
                "Gives this connection's number.",
                call -> call.reply.integer(call.client.identity.id));
        group.add(CONNECTION, "client|getname", "Gives this connection's name.", call -> {
            String name = call.client.identity.name;
            call.reply.bulk(name.isEmpty() ? null : name.getBytes(US_ASCII));
        });
        group.add(CONNECTION, "client|setname name", "Names this connection.", call -> {
            call.client.identity.name = label(call.word(2), CLIENT_NAMES);
            call.reply.ok();
        });
        group.add(
                CONNECTION,
                "client|setinfo LIB-NAME|LIB-VER value",
                "Names the client's library.",
                ConnectionCommands::setInfo);
        group.add(
                CONNECTION,
                "client|info",
                "Describes this connection.",
                call -> call.reply.verbatim(describe(call.client)));
        group.add(
                SCAN,
                "client|list",
                "Describes all connections.",
                call -> call.reply.verbatim(call.client.instance.clients.values().stream()
                        .map(ConnectionCommands::describe)
                        .collect(Collectors.joining())));
    }

    private static String describe(Client client) {
        return client.identity.describe(client.database, client.reply.version(), client.transaction.queued());
    }

    private static void ping(Call call) {
        switch (call.size()) {
            case 1 -> call.reply.status("PONG");
            case 2 -> call.reply.bulk(call.word(1));
            default -> throw Call.wrongArity(call.command);
        }
    }

    private static void auth(Call call) {
        if (call.size() > 3) {
            throw ErrorReply.syntax();
        } else if (call.size() == 2 && call.client.instance.settings.password() == null) {
            throw new ErrorReply("ERR AUTH <password> called without any password configured for the default user."
                    + " Are you sure your configuration is correct?");
        }
        authenticate(call.client, call.size() == 2 ? DEFAULT_USER : call.word(1), call.word(call.size() - 1));
        call.reply.ok();
    }

    private static void authenticate(Client client, byte[] user, byte[] attempt) {
        Password password = client.instance.settings.password();
        if ((password != null && !password.matches(attempt)) || !Arrays.equals(user, DEFAULT_USER)) {
            throw new ErrorReply("WRONGPASS invalid username-password pair or user is disabled.");
        }
        client.authenticated = true;
    }

    private static void hello(Call call) {
        long version = call.size() == 1
                ? call.reply.version()
                : Integers.parse(call.word(1), "ERR Protocol version is not an integer or out of range");
        if (version < 2 || version > 3) {
            throw new ErrorReply("NOPROTO unsupported protocol version");
        }
        String name = call.client.identity.name;
        int credentials = 0;
        for (int i = 2; i < call.size(); i++) {
            if (call.keyword(i).equals("auth") && i + 2 < call.size()) {
                credentials = i + 1;
                i += 2;
            } else if (call.keyword(i).equals("setname") && i + 1 < call.size()) {
                name = label(call.word(++i), CLIENT_NAMES);
            } else {
                throw new ErrorReply("ERR Syntax error in HELLO option '" + Commands.echo(call.word(i)) + "'");
            }
        }
        if (credentials > 0) {
            authenticate(call.client, call.word(credentials), call.word(credentials + 1));
        } else if (!call.client.authenticated) {
            throw new ErrorReply("NOAUTH HELLO must be called with the client already authenticated, otherwise the"
                    + " HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select"
                    + " the RESP protocol version at the same time");
        }
        call.client.identity.name = name;
        call.reply.setVersion((int) version);
        greet(call.reply, call.client.identity.id);
    }

    private static void greet(Reply reply, long id) {
        reply.map(7);
        reply.texts("server", "basalt", "version", Instance.REDIS_VERSION, "proto");
        reply.integer(reply.version());
        reply.text("id");
        reply.integer(id);
        reply.texts("mode", "standalone", "role", "master", "modules");
        reply.array(0);
    }

    private static void setInfo(Call call) {
        String attribute = Commands.echo(call.word(2));
        switch (call.keyword(2)) {
            case "lib-name" -> call.client.identity.library = label(call.word(3), attribute);
            case "lib-ver" -> call.client.identity.libraryVersion = label(call.word(3), attribute);
            default -> throw new ErrorReply("ERR Unrecognized option '" + attribute + "'");
        }
        call.reply.ok();
    }

    /** Other clients are shown it, among words that spaces and line ends set apart. */
    private static String label(byte[] word, String what) {
        Limits.check(word.length, Limits.NAME_CHARACTERS, "bytes in a name");
        for (byte b : word) {
            if (b < '!' || b > '~') {
                throw new ErrorReply("ERR " + what + " cannot contain spaces, newlines or special characters.");
            }
        }
        return new String(word, US_ASCII);
    }
}
