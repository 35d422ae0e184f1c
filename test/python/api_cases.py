import unittest
from pathlib import Path

import tf_tidy


class Message:
    """As much of a protobuf message as the API uses."""

    content = b""

    def SerializeToString(self):
        return self.content

    def ParseFromString(self, content):
        self.content = content


class Prove(unittest.TestCase):
    def test_takes_paths_and_models_in_memory(self):
        result = tf_tidy.fix(Path("graph.pb").read_bytes(), require_proof=True)
        self.assertEqual(result.proof.verdict, "proved")
        proof = tf_tidy.prove("graph.pb", result.model)
        self.assertTrue(proof)
        self.assertIn("one device", proof.assumptions[0])

    def test_gives_the_gap(self):
        proof = tf_tidy.prove("graph.pb", "faulty.pbtxt")
        self.assertFalse(proof)
        self.assertEqual(proof.gap.reason, "the fixed model names it, and lacks it")

    def test_raises_if_a_proof_is_required_and_fails(self):
        with self.assertRaisesRegex(tf_tidy.TidyError, "nothing was written.*not proved"):
            tf_tidy.fix("graph.pb", "no.pb", require_proof=True, unsafe_fixes=True, feeds=["count"])
        self.assertFalse(Path("no.pb").exists())


class Check(unittest.TestCase):
    def test_gives_typed_findings(self):
        report = tf_tidy.check(Path("faulty.pbtxt"))
        (finding,) = report
        self.assertFalse(report.ok)
        self.assertEqual((finding.rule, finding.node), ("graph-missing-input", "finish"))
        self.assertTrue(str(finding).startswith("faulty.pbtxt:2:3: error: 'finish' takes"))

    def test_passes_options_on(self):
        self.assertEqual(len(tf_tidy.check("faulty.pbtxt", ignore=["graph"])), 0)
        self.assertFalse(tf_tidy.check("graph.pb", fail_on="warning", soft_placement=False).ok)
        self.assertEqual(tf_tidy.check("graph.pb").findings[0].fix.safety, "safe")

    def test_takes_a_dash_for_part_of_a_name(self):
        Path("-").write_bytes(Path("graph.pb").read_bytes())
        self.assertEqual(tf_tidy.check("-").files, ("./-",))

    def test_raises_what_keeps_it_from_checking(self):
        with self.assertRaisesRegex(tf_tidy.TidyError, "gone.pb: error: cannot read"):
            tf_tidy.check("gone.pb")
        with self.assertRaisesRegex(tf_tidy.TidyError, "did you mean 'count'"):
            tf_tidy.check("graph.pb", fetches=["cound"])
        with self.assertRaisesRegex(TypeError, "unknown option 'selct'"):
            tf_tidy.check("graph.pb", selct=[])
        with self.assertRaisesRegex(TypeError, "not a list"):
            tf_tidy.check([])


class Fix(unittest.TestCase):
    def test_writes_a_file(self):
        result = tf_tidy.fix("deprecated.pbtxt", "out.pbtxt")
        self.assertEqual([finding.rule for finding in result.fixed], ["ref-variable"])
        self.assertIn("VarHandleOp", result.model.read_text())
        self.assertTrue(result.remaining.ok)
        with self.assertRaisesRegex(tf_tidy.TidyError, "in_place"):
            tf_tidy.fix("deprecated.pbtxt")

    def test_returns_what_it_was_given(self):
        for path in ("graph.pb", "saved/saved_model.pb"):
            message = Message()
            message.content = Path(path).read_bytes()
            fixed = tf_tidy.fix(message).model
            self.assertEqual(len(tf_tidy.check(message, select=["ref"])), 1)
            self.assertEqual(len(tf_tidy.check(fixed, select=["ref"])), 0)
            self.assertEqual(tf_tidy.fix(message.content).model, fixed.content)


unittest.main()
