"""What the tutorials need of nbval."""

import tempfile

import pytest
from nbval import plugin


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """Each kernel starts in an empty folder, so that no tutorial sees the files of another."""
    start = plugin.RunningKernel

    def start_elsewhere(*args, **kwargs):
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        item.config.add_cleanup(folder.cleanup)
        return start(*args, **kwargs | {"cwd": folder.name})

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plugin, "RunningKernel", start_elsewhere)
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """nbval ignores `update_display_data`, so it would compare a run's first output and not its summary."""
    receive = item.parent.get_kernel_message
    positions = {}

    def receive_and_apply_updates(*args, **kwargs):
        while True:
            message = receive(*args, **kwargs)
            display_id = message["content"].get("transient", {}).get("display_id")
            if message["msg_type"] == "display_data":
                positions[display_id] = len(item.test_outputs)
            if message["msg_type"] != "update_display_data":
                return message
            if display_id in positions:
                item.test_outputs[positions[display_id]]["data"] = message["content"]["data"]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(item.parent, "get_kernel_message", receive_and_apply_updates)
        return (yield)
