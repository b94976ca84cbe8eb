! Internal procedures that use the arguments, arrays, strings and result of their host.
module hosts
  implicit none
contains
  subroutine smooth(x, n, name, weight)
    integer, intent(in) :: n
    integer, intent(inout) :: x(0:n)
    character(*), intent(in) :: name
    integer, optional :: weight
    integer :: work(0:n), calls, i
    character(len(name)+2) :: quoted
    integer, allocatable :: history(:)
!HPF$ DISTRIBUTE x(BLOCK)
!HPF$ ALIGN work(i) WITH x(i)
    calls = 0
    quoted = '<' // name // '>'
    call pass
    call pass
    call count_down(2)
    print *, quoted, calls, i, history
  contains
    subroutine pass
      work = x
      do i = 1, n - 1
        x(i) = neighbours(i)
      end do
      calls = calls + 1
      if (.not. allocated(history)) allocate (history(2))
      history(calls) = sum(x)
    end subroutine

    integer function neighbours(at)
      integer, intent(in) :: at
      neighbours = work(at-1) + work(at+1)
      if (present(weight)) neighbours = neighbours*weight
    end function

    recursive subroutine count_down(depth)
      integer, intent(in) :: depth
      x(depth) = x(depth) + len(quoted)
      quoted(2:2) = '*'
      if (depth > 0) call count_down(depth - 1)
    end subroutine
  end subroutine

  recursive function nested_sum(x, depth) result(total)
    integer, intent(in) :: x(:), depth
    integer :: total, own
    own = depth*100
    total = 0
    if (depth > 0) total = nested_sum(x, depth - 1)
    call add
  contains
    subroutine add
      total = total + own + sum(x)
    end subroutine
  end function

  subroutine with_callback(x)
    integer :: x(8), seen
    seen = 0
    call repeat(touch)
    x(1) = seen
  contains
    subroutine touch(k)
      integer :: k
      seen = seen + k
    end subroutine
  end subroutine

  subroutine repeat(action)
    external action
    call action(1)
    call action(20)
  end subroutine
end module

program internal
  use hosts
  implicit none
  integer :: a(8), plain(5), i
!HPF$ DISTRIBUTE a(BLOCK)
  forall (i = 1:8) a(i) = mod(i*i, 7)
  plain = 1
  call smooth(a, 7, 'mapped')
  call smooth(a, 7, 'again', 2)
  call smooth(plain, 4, 'plain')
  call with_callback(a)
  print '(8i7)', a, plain, nested_sum(a, 2)
end program
