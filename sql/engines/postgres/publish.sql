{# The body of a DO block, in PostgreSQL's own dialect. `text` makes a string constant. #}
-- Replaces the result tables. One whose columns stay the same is refilled, and a view that stays the same is left
-- alone, so no reader waits. Any other is made anew, and all that was set on it moves over.
DECLARE
    target CONSTANT text := {{ text(schema) }};
    mark CONSTANT text := {{ text(mark) }};
    dormant CONSTANT text := {{ text(dormant) }};
    written CONSTANT text[] := ARRAY[{{ tables | map(attribute="name") | map("literal") | join(", ") }}];
    obsolete CONSTANT text[] := ARRAY[{{ obsolete | map("literal") | join(", ") }}]::text[];
    home oid;
    result record;
    entry record;
    place text;
    kind text;
    earlier regclass;
    fresh regclass;
    model record;
    is_same_view boolean;
    retired regclass[] := '{}';
    readers jsonb;
    policies jsonb;
    indexes jsonb;
    culprits text;
BEGIN
    -- Two runs into one schema publish one after the other.
    PERFORM pg_advisory_xact_lock(hashtextextended(mark || target, 0));
    IF to_regnamespace(quote_ident(target)) IS NULL THEN
        EXECUTE format('CREATE SCHEMA %I', target);
    END IF;
    home := to_regnamespace(quote_ident(target));

    -- What another run has published since this transaction began, it can neither see nor replace.
    IF EXISTS (
        SELECT FROM unnest(written || 'run'::text) AS name, to_regclass(format('%I.%I', target, name)) AS id
        WHERE id IS NOT NULL AND NOT EXISTS (SELECT FROM pg_class WHERE oid = id)
    ) THEN
        RAISE serialization_failure;
    END IF;

    SELECT string_agg(relname, ', ') INTO culprits FROM pg_class
    WHERE relnamespace = home AND relname = ANY (written)
        AND NOT starts_with(coalesce(obj_description(oid, 'pg_class'), ''), mark);
    IF culprits IS NOT NULL THEN
        RAISE dependent_objects_still_exist USING MESSAGE = format({{ text(foreign) }}, target, culprits);
    END IF;
    IF to_regclass(format('%I.run', target)) IS NOT NULL THEN
        EXECUTE format('SELECT FROM %I.run FOR SHARE', target);  -- fails if another run has refilled it
    END IF;

    -- The users' views, policies and indexes, while their text still has the tables' usual names.
    SELECT jsonb_agg(jsonb_build_object('id', reader.oid::bigint, 'reads', source.oid::bigint, 'ddl', format(
        'CREATE OR REPLACE VIEW %s %s AS %s', reader.oid::regclass,
        'WITH (' || array_to_string(reader.reloptions, ', ') || ')', pg_get_viewdef(reader.oid)
    ))) INTO readers
    FROM (SELECT DISTINCT refobjid, objid FROM pg_depend WHERE classid = 'pg_rewrite'::regclass) AS uses
    JOIN pg_class AS source ON uses.refobjid = source.oid
    JOIN pg_rewrite ON uses.objid = pg_rewrite.oid
    JOIN pg_class AS reader ON pg_rewrite.ev_class = reader.oid
    WHERE source.relnamespace = home AND source.relname = ANY (written) AND reader.relkind = 'v'
        AND NOT (reader.relnamespace = home AND reader.relname = ANY (written));
    SELECT jsonb_agg(jsonb_build_object('owner', tablename, 'name', policyname, 'ddl', format(
        'AS %s FOR %s TO %s %s %s', permissive, cmd,
        (SELECT string_agg(quote_ident(role), ', ') FROM unnest(roles) AS role),
        'USING (' || qual || ')', 'WITH CHECK (' || with_check || ')'
    ))) INTO policies
    FROM pg_policies WHERE schemaname = target;
    SELECT jsonb_agg(jsonb_build_object('id', indrelid::bigint, 'ddl', pg_get_indexdef(indexrelid))) INTO indexes
    FROM pg_index JOIN pg_class ON indrelid = oid WHERE relnamespace = home;

    FOR result IN SELECT * FROM (VALUES
{% for table in tables %}
        ({{ text(table.name) }}, {{ "TRUE" if table.is_view else "FALSE" }}, {{ "TRUE" if table.keeps_rows else "FALSE" }}, {{ text(mark ~ table.comment) }},
         {{ text(table.columns) }}::jsonb,
{{ table.query }}){{ "," if not loop.last else "" }}
{% endfor %}
    ) AS results (name, is_view, keeps_rows, comment, column_comments, query) LOOP
        place := format('%I.%I', target, result.name);
        kind := CASE WHEN result.is_view THEN 'VIEW' ELSE 'TABLE' END;
        earlier := to_regclass(place);
        IF earlier IS NOT NULL THEN
            EXECUTE format(
                'CREATE %s %I.sqlminer_shape AS %s %s', kind, target, result.query,
                CASE WHEN NOT result.is_view THEN 'WITH NO DATA' END
            );
            fresh := format('%I.sqlminer_shape', target);
            is_same_view := pg_get_viewdef(earlier) = pg_get_viewdef(fresh);
            IF (
                SELECT count(DISTINCT shape) > 1 FROM (
                    SELECT array_agg((attname, atttypid, atttypmod, attcollation)::text ORDER BY attnum) AS shape
                    FROM pg_attribute WHERE attrelid IN (earlier, fresh) AND attnum > 0 GROUP BY attrelid
                ) AS shapes
            ) THEN
                EXECUTE format('ALTER TABLE %s RENAME TO %I', place, 'earlier_sqlminer_' || result.name);
                retired := earlier || retired;
            END IF;
            EXECUTE format('DROP %s %s', kind, fresh);
        END IF;

        IF to_regclass(place) IS NULL THEN
            EXECUTE format('CREATE %s %s AS %s', kind, place, result.query);
            -- A result that is new here is guarded like the rules, since default privileges may open it to all.
            SELECT relrowsecurity, reloptions, replace(relname, 'earlier_sqlminer_', '') AS name INTO model FROM pg_class
            WHERE relnamespace = home AND relname = CASE
                WHEN earlier IS NOT NULL THEN 'earlier_sqlminer_' || result.name
                WHEN result.is_view THEN 'rules'
                WHEN result.name NOT IN ('run', 'runs', 'levels', 'audit') THEN 'stored_rules'
            END;
            IF model.reloptions IS NOT NULL THEN
                EXECUTE format('ALTER %s %s SET (%s)', kind, place, array_to_string(model.reloptions, ', '));
            END IF;
            IF model.relrowsecurity THEN
                EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', place);
            END IF;
            FOR entry IN SELECT * FROM jsonb_to_recordset(policies) AS policies (owner text, name text, ddl text)
                WHERE owner = model.name
            LOOP
                BEGIN
                    EXECUTE format(
                        'CREATE POLICY %I ON %s %s', entry.name, place,
                        regexp_replace(entry.ddl, '\m' || model.name || '\.', result.name || '.', 'g')
                    );
                EXCEPTION WHEN syntax_error_or_access_rule_violation THEN
                    IF earlier IS NOT NULL THEN
                        RAISE dependent_objects_still_exist USING MESSAGE = format({{ text(unfit_policy) }}, entry.name, place);
                    END IF;
                    EXECUTE format('CREATE POLICY %I ON %s AS RESTRICTIVE USING (FALSE)', entry.name, place);
                END;
            END LOOP;
            FOR entry IN
                SELECT '' AS columns, (aclexplode(relacl)).* FROM pg_class
                WHERE oid = earlier AND relname <> result.name
                UNION ALL
                SELECT format('(%I)', attname), (aclexplode(attacl)).* FROM pg_attribute
                WHERE attrelid = earlier
                    AND attname IN (SELECT attname FROM pg_attribute WHERE attrelid = place::regclass)
            LOOP
                EXECUTE format(
                    'GRANT %s %s ON %s TO %s %s', entry.privilege_type, entry.columns, place,
                    CASE WHEN entry.grantee = 0 THEN 'PUBLIC' ELSE entry.grantee::regrole::text END,
                    CASE WHEN entry.is_grantable THEN 'WITH GRANT OPTION' END
                );
            END LOOP;
            -- A view reads with its owner's rights, so another owner might see past a policy.
            FOR entry IN SELECT DISTINCT relowner::regrole AS role FROM pg_class WHERE oid = earlier LOOP
                EXECUTE format('ALTER %s %s OWNER TO %s', kind, place, entry.role);
            END LOOP;
            IF NOT result.is_view THEN
                EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', place);
            END IF;
        ELSIF NOT result.is_view THEN
            PERFORM FROM pg_class JOIN pg_publication_tables ON schemaname = target AND tablename = result.name
            WHERE oid = earlier AND relreplident = 'd';
            IF FOUND THEN  -- a table that is replicated refuses a DELETE without this
                EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', place);
            END IF;
            IF NOT result.keeps_rows THEN
                -- Not TRUNCATE, after which a reader with an older snapshot would see no rows at all.
                EXECUTE format('DELETE FROM %s', place);
            END IF;
            EXECUTE format('INSERT INTO %s %s', place, result.query);
        ELSIF NOT is_same_view THEN
            EXECUTE format(
                'CREATE OR REPLACE VIEW %s %s AS %s', place,
                (SELECT 'WITH (' || array_to_string(reloptions, ', ') || ')' FROM pg_class WHERE oid = earlier),
                result.query
            );
        END IF;
        IF NOT result.is_view THEN
            EXECUTE format('ANALYZE (SKIP_LOCKED) %s', place);
        END IF;
        -- A comment would wait for autovacuum, so only a changed one is written.
        IF obj_description(place::regclass, 'pg_class') IS DISTINCT FROM result.comment THEN
            EXECUTE format('COMMENT ON %s %s IS %L', kind, place, result.comment);
            FOR entry IN SELECT * FROM jsonb_each_text(result.column_comments) LOOP
                EXECUTE format('COMMENT ON COLUMN %s.%I IS %L', place, entry.key, entry.value);
            END LOOP;
        END IF;
    END LOOP;

    FOR entry IN
        SELECT DISTINCT id::oid::regclass AS reader, ddl
        FROM jsonb_to_recordset(readers) AS views (id bigint, reads bigint, ddl text)
        WHERE reads::oid = ANY (retired::oid[])
    LOOP
        BEGIN
            EXECUTE entry.ddl;
        EXCEPTION WHEN syntax_error_or_access_rule_violation THEN
            RAISE dependent_objects_still_exist USING MESSAGE = format(
                'This run changes the columns of the results, and the view %s cannot follow (%s). '
                'Drop that view, or choose another schema with --into.', entry.reader, SQLERRM
            );
        END;
    END LOOP;
    FOR entry IN SELECT DISTINCT id, n, relkind FROM unnest(retired) WITH ORDINALITY AS listed (id, n)
        JOIN pg_class ON id = oid ORDER BY n
    LOOP
        BEGIN
            EXECUTE format('DROP %s %s', CASE entry.relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END, entry.id);
        EXCEPTION WHEN dependent_objects_still_exist THEN
            GET STACKED DIAGNOSTICS culprits = PG_EXCEPTION_DETAIL;
            RAISE dependent_objects_still_exist USING MESSAGE = format(
                'This run changes the columns of the results, but %s. Drop that, or choose another '
                'schema with --into.', replace(culprits, 'earlier_sqlminer_', '')
            );
        END;
    END LOOP;
    FOR entry IN SELECT ddl FROM jsonb_to_recordset(indexes) AS indexes (id bigint, ddl text)
        WHERE id::oid = ANY (retired::oid[])
    LOOP
        BEGIN
            EXECUTE entry.ddl;
        EXCEPTION WHEN syntax_error_or_access_rule_violation OR unique_violation THEN
            RAISE dependent_objects_still_exist USING MESSAGE = format(
                'This run changes the columns of the results, and an index cannot follow (%s). '
                'Drop it, or choose another schema with --into.', entry.ddl
            );
        END;
    END LOOP;

    -- A table that this run does not have is dropped, or emptied where something was set or built on it.
    FOR entry IN
        SELECT oid::regclass AS id, relreplident, relacl IS NOT NULL OR relrowsecurity OR relhasindex OR EXISTS (
            SELECT FROM pg_depend WHERE refobjid = pg_class.oid AND deptype = 'n'
        ) AS is_needed
        FROM pg_class
        WHERE relnamespace = home AND relname = ANY (obsolete) AND relname <> ALL (written)
            AND starts_with(obj_description(oid, 'pg_class'), mark) AND obj_description(oid, 'pg_class') <> dormant
    LOOP
        IF NOT entry.is_needed THEN
            BEGIN
                -- Dropping it would wait for its readers.
                EXECUTE format('LOCK TABLE %s NOWAIT', entry.id);
                EXECUTE format('DROP TABLE %s', entry.id);
                CONTINUE;
            EXCEPTION WHEN lock_not_available THEN
                NULL;
            END;
        END IF;
        IF entry.relreplident = 'd' THEN
            EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', entry.id);
        END IF;
        EXECUTE format('DELETE FROM %s', entry.id);
        EXECUTE format('COMMENT ON TABLE %s IS %L', entry.id, dormant);
    END LOOP;
END
