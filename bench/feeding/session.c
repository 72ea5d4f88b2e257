#include "feeding/session.h"

bool session_poll(struct session *session)
{
    if (!session->steps->poll(session))
        return false;
    session->answered++;
    session->wait = (struct host_wait){0};
    return true;
}

bool session_check(struct session *session)
{
    return !session->steps->check || session->steps->check(session);
}

bool session_has_room(struct session *session)
{
    return session->sent < session->answered + session->depth && session->steps->has_room(session);
}

bool session_prepare(struct session *session)
{
    return !session->prepares || session->prepared > session->sent ||
           session->steps->prepare(session, session->prepared++);
}

bool session_send(struct session *session)
{
    if (!session_prepare(session))
        return false;
    session->wait = (struct host_wait){0};
    return session->steps->send(session, session->sent++);
}

bool session_keep_waiting(struct session *session)
{
    session->wait.what = session->answered < session->sent ? session->awaited : session->lacked;
    session->wait.number = session->answered;
    return trial_ok(session->watch.trial) && watch_keep_waiting(&session->watch, &session->wait);
}

static bool take_answer_or_wait(struct session *session)
{
    return session->answered < session->sent && session_poll(session)
               ? session_check(session)
               : session_keep_waiting(session);
}

bool session_make_room(struct session *session)
{
    while (!session_has_room(session))
        if (!take_answer_or_wait(session))
            return false;
    return true;
}

bool session_drain(struct session *session)
{
    while (session->answered < session->sent)
        if (!take_answer_or_wait(session))
            return false;
    return true;
}

bool session_close(struct session *session)
{
    if (session->closes) {
        if (!session_make_room(session))
            return false;
        session->steps->close(session);
    }
    return session_drain(session);
}
