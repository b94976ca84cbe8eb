! Optional arguments, present and absent, through inlined calls, clones and calls that stay.
module tools
  implicit none
contains
  subroutine update(x, factor, extra, label, total)
    integer, intent(inout) :: x(:)
    integer, intent(in), optional :: factor, extra(0:)
    character(*), intent(in), optional :: label
    integer, intent(out), optional :: total
    if (present(factor)) x = x*factor
    if (present(extra)) x = x + extra(0:size(x)-1)
    if (present(label)) print *, label, len(label)
    if (present(total)) total = sum(x)
    x(1) = max(x(1), 3, factor)
    call report(factor, extra)
  end subroutine

  recursive subroutine report(factor, extra)
    integer, intent(in), optional :: factor, extra(:)
    print *, present(factor), present(extra)
    if (present(extra)) then
      print *, extra(1), size(extra)
      call report(factor)
    end if
  end subroutine

  recursive subroutine pass_on(x, depth, factor, extra)
    integer, intent(inout) :: x(:)
    integer, intent(in) :: depth
    integer, intent(in), optional :: factor, extra(:)
    call update(x, factor, extra)
    if (depth > 0) call pass_on(x, depth - 1, extra=extra)
  end subroutine
end module

program optional_arguments
  use tools
  implicit none
  integer :: a(9), b(9), i, total
  integer, allocatable :: missing(:)
!HPF$ DISTRIBUTE (BLOCK) :: a, b
  forall (i = 1:9) a(i) = i
  forall (i = 1:9) b(i) = 10*i
  call update(a)
  call update(a, 2, label='twice')
  call update(a, extra=b, total=total)
  call update(a, extra=missing)
  call pass_on(a, 1)
  call pass_on(a, 1, 2, b)
  print '(9i7)', a, total
end program
