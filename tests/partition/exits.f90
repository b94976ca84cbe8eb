! Jumps, depths that differ between columns, and narrow integers in vector kernels.
! PROCS: 1 3
! FLAGS: -Werror=replicated
! DUMP cp: kernel at line 29: vectors along x
! DUMP cp: kernel at line 52: vectors along x
! DUMP cp: kernel at line 63: vectors along x
! DUMP cp: kernel at line 78: vectors along x
! DUMP cp: kernel at line 94: vectors along x
! DUMP cp: kernel at line 107: vectors along x
program exits
  integer, allocatable :: a(:,:), b(:,:), depth(:,:), c(:,:,:)
  integer(1), allocatable :: flag(:,:)
  integer(2), allocatable :: short(:,:)
  logical(1), allocatable :: is_odd(:,:)
!HPF$ DISTRIBUTE (*,BLOCK) :: a, b, depth, flag, short, is_odd
!HPF$ ALIGN c(i,j,*) WITH a(i,j)
  integer :: f(19,40,38,38), table(5), scratch(0:9), weights(37,9)
!HPF$ DISTRIBUTE f(*,*,*,BLOCK)
  integer :: n, m, i, j, k, l, x, total

  n = 37 + command_argument_count(); m = n - 26
  allocate(a(n,m), b(n,m), depth(n,m), c(n,m,9), flag(n,m), short(0:n+1,m), is_odd(n,m))
  forall (i = 1:n, j = 1:m) a(i,j) = 1 + mod(7*i*i + j, 53)
  forall (i = 1:n, j = 1:m) depth(i,j) = mod(i*j + i/3, 10)
  forall (i = 1:n, j = 1:m, k = 1:9) c(i,j,k) = mod(i + j*k, 7)
  forall (i = 1:37, k = 1:9) weights(i,k) = i - k
  table = (/ 3, 1, 4, 1, 5 /); total = 0

  do j = 1, m
    do i = 1, n
      x = a(i,j); b(i,j) = 0
      outer: do while (x /= 1)
        b(i,j) = b(i,j) + 1
        do k = 1, 9
          if (k > 5) exit
          if (mod(x, 2) == 1) cycle
          x = x/2
          total = total + table(k)
          if (x == 5) then
            b(i,j) = -b(i,j)
            exit outer
          end if
          if (x == 1) cycle outer
        end do
        if (mod(x, 2) == 1) x = 3*x + 1
      end do outer
      b(i,j) = 2*b(i,j) + x
    end do
  end do
  print *, sum(b*a), total

  do j = 1, m
    do i = 1, n
      do k = 1, 9
        if (c(i,j,k) == 4) goto 10
      end do
      a(i,j) = -a(i,j)
10    b(i,j) = k
    end do
  end do
  print *, sum(a), sum(b*depth)

  do j = 1, m
    do i = 1, n
      x = 0
      do k = 1, depth(i,j)
        x = 2*x + c(i,j,k)
        c(i,j,k) = x
      end do
      do k = depth(i,j), 2, -1
        if (c(i,j,k) > 99) exit
        c(i,j,k-1) = c(i,j,k-1) + c(i,j,k)
      end do
      a(i,j) = x
    end do
  end do
  print *, sum(a), sum(c)
  do j = 1, m
    do i = 1, n
      x = 0
      do k = 1, depth(i,j)
        x = x + weights(i,k)*table(2)
      end do
      b(i,j) = x
    end do
  end do
  print *, sum(b*a)

  short = 300
  flag = int(a - 70, 1)
  is_odd = mod(b, 2) /= 0
  where (is_odd) short(1:n,:) = flag*int(depth, 2)
  print *, sum(int(flag)), count(is_odd), maxval(flag), sum(int(short))
  do j = 1, m
    do i = 2, n
      select case (flag(i,j))
      case (:-1)
        flag(i,j) = int(short(i-1,j)/4 + short(i+1,j), 1)
      case (0:9)
        is_odd(i,j) = .not. is_odd(i,j)
      end select
    end do
  end do
  print *, sum(flag*depth), count(is_odd)

  ! Scratch as deep as the column needs no NEW.
  do j = 1, m
    do i = 1, n
      l = depth(i,j)
      scratch(0) = i
      do k = 1, l
        scratch(k) = scratch(k-1) + c(i,j,k)
      end do
      do k = l, 1, -1
        c(i,j,k) = scratch(k) - 2*scratch(k-1)
      end do
    end do
  end do
  print *, sum(c)

  ! Many components, and a counter as the only subscript.
  forall (l = 1:19, i = 1:40, j = 1:38, k = 1:38) f(l,i,j,k) = mod(l*i + j - k, 5)
  total = 0; k = 3
  do i = 1, 17
    total = total + sum(f(:,2,5,k))*i
    k = k + 2
  end do
  print *, total, k, f(:,40,1,38)
end program
